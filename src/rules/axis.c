#include "rules/axis.h"

const char *const event_kinds[] = {
    "added",
    "advisory",
    "corrected",
    "instructions_changed",
    "lapsed",
    "lookalike_cleared",
    "lookalike_raised",
    "operator_tested",
    "package_flagged",
    "provenance_gained",
    "provenance_lost",
    "reachability_changed",
    "register_tier_changed",
    "release_changed",
    "review",
    "score_moved",
    "skill_changed",
    "state_changed",
    "tools_changed",
    "verification",
    "warning_cleared",
    "warning_raised",
    NULL,
};

json_t *axis_describe(const Axis *axis, const Entry *entry, const RuleContext *context)
{
    return axis->describe(entry_axis_state(entry, axis->name), entry, context);
}

void axes_read_states(const Axis *const *chosen, Entry *entry, const json_t *states)
{
    for (const Axis *const *axis = chosen; json_object_size(states) > 0 && *axis; axis++) {
        const json_t *state = (*axis)->form ? json_object_get(states, (*axis)->name) : NULL;
        if (state)
            entry_read_axis_state(entry, (*axis)->name, (*axis)->form, state);
    }
}

json_t *events_add(json_t *events, const char *kind, json_t *summary)
{
    g_warn_if_fail(g_strv_contains(event_kinds, kind));
    json_t *event = json_pack("{s:s}", "kind", kind);
    member_set_message(event, "summary", summary);
    json_array_append_new(events, event);
    return event;
}

gboolean event_kind_check(const char *kind, GError **error)
{
    if (!kind || g_strv_contains(event_kinds, kind))
        return TRUE;
    g_autofree char *known = g_strjoinv(", ", (GStrv)event_kinds);
    return fail(error, ERROR_INPUT, "'%s' is not a kind of event; the kinds are %s", kind, known);
}
