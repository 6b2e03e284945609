#include "record/entry.h"

#include "base/text.h"

Entry *entry_new(const char *id)
{
    Entry *entry = g_new0(Entry, 1);
    entry->id = g_strdup(id);
    entry->claims = json_object();
    entry->former_repos = json_array();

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
    if (entry->axes)
        g_array_unref(entry->axes);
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

static json_t *state_to_json(const AxisState *held)
{
    json_t *json = json_object();
    held->form->write(json, held->state);
    return json;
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
    copy->axes = NULL;
    for (guint i = 0; entry->axes && i < entry->axes->len; i++) {
        const AxisState *held = &g_array_index(entry->axes, AxisState, i);
        g_autoptr(json_t) shared = state_to_json(held);
        g_autoptr(json_t) own = json_deep_copy(shared);
        entry_read_axis_state(copy, held->axis, held->form, own);
    }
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

static AxisState *find_state(const Entry *entry, const char *axis)
{
    for (guint i = 0; entry->axes && i < entry->axes->len; i++)
        if (text_equal(g_array_index(entry->axes, AxisState, i).axis, axis))
            return &g_array_index(entry->axes, AxisState, i);
    return NULL;
}

void *entry_axis_state(const Entry *entry, const char *axis)
{
    const AxisState *held = find_state(entry, axis);
    return held ? held->state : NULL;
}

static void axis_state_clear(gpointer data)
{
    AxisState *held = data;
    if (held->form->clear)
        held->form->clear(held->state);
    g_free(held->state);
}

void entry_set_axis_state(Entry *entry, const char *axis, const StateForm *form, void *state)
{
    const AxisState *held = find_state(entry, axis);
    if (held)
        g_array_remove_index(entry->axes, (guint)(held - (const AxisState *)entry->axes->data));
    if (!state)
        return;
    if (!entry->axes) {
        entry->axes = g_array_new(FALSE, FALSE, sizeof(AxisState));
        g_array_set_clear_func(entry->axes, axis_state_clear);
    }
    g_array_append_vals(entry->axes, &(AxisState){axis, form, state}, 1);
}

void entry_read_axis_state(Entry *entry, const char *axis, const StateForm *form,
                           const json_t *json)
{
    void *state = json_object_size(json) > 0 ? g_malloc0(form->size) : NULL;
    if (state)
        form->read(state, json);
    entry_set_axis_state(entry, axis, form, state);
}

json_t *entry_axes_to_json(const Entry *entry)
{
    json_t *states = json_object();
    for (guint i = 0; entry->axes && i < entry->axes->len; i++) {
        const AxisState *held = &g_array_index(entry->axes, AxisState, i);
        g_autoptr(json_t) json = state_to_json(held);
        if (json_object_size(json) > 0)
            json_object_set_nocheck(states, held->axis, json);
    }
    return states;
}
