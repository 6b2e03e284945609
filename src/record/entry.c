#include "record/entry.h"

Entry *entry_new(const char *id)
{
    Entry *entry = g_new0(Entry, 1);
    entry->id = g_strdup(id);
    entry->claims = json_object();
    entry->former_repos = json_array();
    entry->axes = json_object();
    for (int signal = 0; signal < SIGNAL_COUNT; signal++)
        signal_clear(&entry->signals[signal]);
    return entry;
}

void entry_free(Entry *entry)
{
    if (!entry)
        return;
    for (int signal = 0; signal < SIGNAL_COUNT; signal++)
        signal_clear(&entry->signals[signal]);
    json_decref(entry->claims);
    json_decref(entry->former_repos);
    json_decref(entry->axes);
    g_free(entry->hidden_via);
    g_free(entry->credit);
    g_free(entry->id);
    g_free(entry);
}

Entry *entry_take(Entry *lent)
{
    Entry *taken = entry_new(lent->id), empty = *taken;
    *taken = *lent;
    *lent = empty;
    return taken;
}

/* Texts and numbers are never changed in place. */
static json_t *own_value(json_t *value)
{
    return json_is_object(value) || json_is_array(value) ? json_deep_copy(value)
                                                         : json_incref(value);
}

Entry *entry_copy(const Entry *entry)
{
    Entry *copy = g_memdup2(entry, sizeof *entry);
    copy->id = g_strdup(entry->id);
    copy->claims = json_deep_copy(entry->claims);
    copy->former_repos = json_deep_copy(entry->former_repos);
    copy->credit = g_strdup(entry->credit);
    copy->hidden_via = g_strdup(entry->hidden_via);
    copy->axes = json_deep_copy(entry->axes);
    for (Signal *signal = copy->signals; signal < copy->signals + SIGNAL_COUNT; signal++) {
        signal->value = own_value(signal->value);
        signal->source = g_strdup(signal->source);
        signal->reason = own_value(signal->reason);
    }
    return copy;
}

static void free_element(gpointer entry)
{
    entry_free(entry);
}

GPtrArray *entries_new(void)
{
    return g_ptr_array_new_with_free_func(free_element);
}

const char *entry_claim(const Entry *entry, const char *field)
{
    return member_text(entry->claims, field);
}

const char *entry_name(const Entry *entry)
{
    const char *name = entry_claim(entry, "name");
    return name ? name : entry->id;
}

const char *entry_kind(const Entry *entry)
{
    const char *kind = entry_claim(entry, "kind");
    return kind ? kind : KIND_AGENT;
}

gboolean entry_links_count(const Entry *entry)
{
    return !entry->is_submission || entry->link_confirmed;
}

const char *entry_own_repo(const Entry *entry)
{
    return entry_links_count(entry) ? entry_claim(entry, "repo") : NULL;
}

Instant entry_observed_at(const Entry *entry)
{
    Instant newest = INSTANT_UNKNOWN;
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (entry->signals[id].value)
            newest = MAX(newest, entry->signals[id].observed_at);
    return newest;
}

const char *entry_credit(const Entry *entry)
{
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (entry->signals[id].imported)
            return entry->credit;
    return NULL;
}

json_t *entry_axis_state(const Entry *entry, const char *axis)
{
    return json_object_size(entry->axes) > 0 ? member_get(entry->axes, axis) : NULL;
}

/* What is false, empty or unknown is left out, since every entry is stored many times. */
static void set_flag(json_t *json, const char *key, gboolean flag)
{
    if (flag)
        member_set(json, key, json_true());
}

static void set_text(json_t *json, const char *key, const char *text)
{
    if (text)
        member_set_text(json, key, text);
}

json_t *entry_to_json_without_signals(const Entry *entry)
{
    json_t *json = json_object();
    member_set_text(json, "id", entry->id);
    member_set(json, "first_row", json_integer(entry->first_row));
    member_set(json, "last_row", json_integer(entry->last_row));
    member_set(json, "added_at", json_instant(entry->added_at));
    member_set(json, "claims", json_incref(entry->claims));
    if (json_array_size(entry->former_repos) > 0)
        member_set(json, "former_repos", json_incref(entry->former_repos));
    set_text(json, "credit", entry->credit);
    member_set_text(json, "decided_state", state_name(entry->decided_state));
    member_set(json, "decided_at", json_instant(entry->decided_at));
    set_flag(json, "operator_decided", entry->operator_decided);
    member_set_text(json, "admitted", admission_name(entry->admitted));
    set_flag(json, "hidden", entry->hidden);
    set_text(json, "hidden_via", entry->hidden_via);
    set_flag(json, "is_submission", entry->is_submission);
    set_flag(json, "link_confirmed", entry->link_confirmed);
    member_set(json, "axes", json_incref(entry->axes));
    return json;
}

json_t *entry_signals_to_json(const Entry *entry)
{
    json_t *signals = json_object();
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (entry->signals[id].outcome != OUTCOME_NONE)
            member_set(signals, signal_definitions[id].name, signal_to_json(&entry->signals[id]));
    return signals;
}

json_t *entry_to_json(const Entry *entry)
{
    json_t *json = entry_to_json_without_signals(entry);
    member_set(json, "signals", entry_signals_to_json(entry));
    return json;
}

Entry *entry_from_json(const json_t *json, GError **error)
{
    g_autoptr(Entry) entry = entry_new(member_text(json, "id"));
    if (!entry->id ||
        !state_parse(member_text(json, "decided_state"), &entry->decided_state, NULL) ||
        !admission_parse(member_text(json, "admitted"), &entry->admitted))
        return fail_null(error, ERROR_UNAVAILABLE,
                         "a stored entry is damaged; run `assay rebuild`");

    entry->first_row = member_integer(json, "first_row", 0);
    entry->last_row = member_integer(json, "last_row", 0);
    entry->added_at = member_instant(json, "added_at");
    json_object_update(entry->claims, member_get(json, "claims"));
    json_array_extend(entry->former_repos, member_get(json, "former_repos"));
    entry->credit = g_strdup(member_text(json, "credit"));
    entry->decided_at = member_instant(json, "decided_at");
    entry->operator_decided = member_is_true(json, "operator_decided");
    entry->hidden = member_is_true(json, "hidden");
    entry->hidden_via = g_strdup(member_text(json, "hidden_via"));
    entry->is_submission = member_is_true(json, "is_submission");
    entry->link_confirmed = member_is_true(json, "link_confirmed");
    const json_t *signals = member_get(json, "signals");
    for (int id = 0; signals && id < SIGNAL_COUNT; id++)
        signal_from_json(&entry->signals[id], member_get(signals, signal_definitions[id].name));
    json_object_update(entry->axes, member_get(json, "axes"));
    return g_steal_pointer(&entry);
}
