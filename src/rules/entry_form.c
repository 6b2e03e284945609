#include "rules/entry_form.h"

#include "base/json_write.h"
#include "base/message.h"
#include "base/text.h"
#include "rules/axis.h"

#include <string.h>

#define READINGS "readings"

/* The places in a signal's array. One with only a value came as the signal before it did. */
enum {
    VALUE,
    OBSERVED_AT,
    SOURCE,
    OUTCOME,
    IMPORTED,
    REASON,
};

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

static json_t *entry_to_json_without_signals(const Entry *entry)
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
    member_set(json, "axes", entry_axes_to_json(entry));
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
    axes_read_states(axes, entry, member_get(json, "axes"));
    return g_steal_pointer(&entry);
}

static gboolean came_together(const Signal *a, const Signal *b)
{
    return a->observed_at == b->observed_at && text_equal(a->source, b->source) &&
           a->outcome == b->outcome && a->imported == b->imported && !a->reason && !b->reason;
}

static void append_signal(GString *out, const Signal *signal, const Signal *before)
{
    g_string_append_c(out, '[');
    json_append(out, signal->value, JSON_STYLE_COMPACT);
    if (before && came_together(signal, before)) {
        g_string_append_c(out, ']');
        return;
    }
    g_string_append_c(out, ',');
    if (signal->observed_at == INSTANT_UNKNOWN)
        json_append_text(out, NULL);
    else
        json_append_integer(out, signal->observed_at);
    g_string_append_c(out, ',');
    json_append_text(out, signal->source);
    g_string_append_c(out, ',');
    json_append_integer(out, signal->outcome);
    g_string_append(out, signal->imported ? ",1" : ",0");
    if (signal->reason) {
        g_string_append_c(out, ',');
        json_append(out, signal->reason, JSON_STYLE_COMPACT);
    }
    g_string_append_c(out, ']');
}

char *entry_to_text(const Entry *entry)
{
    GString *out = g_string_sized_new(2000);
    g_autoptr(json_t) rest = entry_to_json_without_signals(entry);
    json_append(out, rest, JSON_STYLE_COMPACT);
    g_string_truncate(out, out->len - 1);
    g_string_append(out, ",\"" READINGS "\":{");
    const Signal *before = NULL;
    for (int id = 0; id < SIGNAL_COUNT; id++) {
        if (entry->signals[id].outcome == OUTCOME_NONE)
            continue;
        if (before)
            g_string_append_c(out, ',');
        json_append_text(out, signal_definitions[id].name);
        g_string_append_c(out, ':');
        append_signal(out, &entry->signals[id], before);
        before = &entry->signals[id];
    }
    return g_string_free(g_string_append(out, "}}"), FALSE);
}

static void read_signal(Signal *signal, json_t *value, const json_t *places)
{
    const json_t *observed_at = json_array_get(places, OBSERVED_AT);
    json_t *reason = json_array_get(places, REASON);
    json_int_t outcome = json_integer_value(json_array_get(places, OUTCOME));
    *signal = (Signal){
        .value = json_is_null(value) ? NULL : json_incref(value),
        .observed_at =
            json_is_integer(observed_at) ? json_integer_value(observed_at) : INSTANT_UNKNOWN,
        .source = g_strdup(json_string_value(json_array_get(places, SOURCE))),
        .imported = json_integer_value(json_array_get(places, IMPORTED)) != 0,
        .outcome = (Outcome)CLAMP(outcome, OUTCOME_NONE, OUTCOME_ERROR),
        .reason = message_text(reason) ? json_incref(reason) : NULL,
    };
}

Entry *entry_from_text(const char *text, GError **error)
{
    g_autoptr(json_t) json = text ? json_loads(text, 0, NULL) : NULL;
    Entry *entry = entry_from_json(json, error);
    const json_t *readings = member_get(json, READINGS);
    const json_t *whole = NULL;
    for (int id = 0; entry && id < SIGNAL_COUNT; id++) {
        const json_t *places = json_object_get(readings, signal_definitions[id].name);
        if (places) {
            signal_clear(&entry->signals[id]);
            whole = json_array_size(places) == 1 ? whole : places;
            read_signal(&entry->signals[id], json_array_get(places, VALUE), whole);
        }
    }
    return entry;
}
