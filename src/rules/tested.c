#include "rules/tested.h"

#include "base/text.h"
#include "rules/axis.h"

const TestedVerdict tested_verdicts[] = {
    {"keep", "keep", N_("The operator used it and would go on using it.")},
    {"keep_with_caveats", N_("keep with caveats"),
     N_("The operator would go on using it, with reservations.")},
    {"pass", N_("passed over"), N_("The operator used it and chose not to keep it.")},
    {0},
};

const TestedVerdict *tested_verdict_parse(const char *text, GError **error)
{
    g_autofree char *slug = text_slug(text);
    for (const TestedVerdict *verdict = tested_verdicts; verdict->name; verdict++) {
        g_autofree char *name = text_slug(verdict->name);
        g_autofree char *label = text_slug(verdict->label);
        if (text_equal(slug, name) || text_equal(slug, label))
            return verdict;
    }
    return fail_null(error, ERROR_INPUT,
                     "'%s' is not a verdict: use keep, keep_with_caveats or pass (passed over)",
                     text);
}

/* Jobs, imports and submissions write claims and observations, so none of theirs can count. */
static const TestedVerdict *verdict_of(const Row *row)
{
    const char *name = member_text(row->body, "verdict");
    gboolean counts = row->type == ROW_DECISION && row_is_about(row, TOPIC_TESTED) && name;
    return counts ? tested_verdict_parse(name, NULL) : NULL;
}

static gboolean is_lapse(const Row *row)
{
    return row_is_about(row, TOPIC_TESTED) && member_is_true(row->body, "lapsed");
}

static json_t *summarise(const Row *row)
{
    if (is_lapse(row))
        return message_new(N_("The operator's verdict ended, since the listing was rewritten"));
    const TestedVerdict *verdict = verdict_of(row);
    return verdict ? message_new(N_("[tested_by] Tested by %s: %s"), row->actor, verdict->label)
                   : NULL;
}

static void apply(json_t *state, const Row *row, G_GNUC_UNUSED const Entry *entry, json_t *events)
{
    if (is_lapse(row))
        json_object_clear(state);
    const TestedVerdict *verdict = verdict_of(row);
    if (!verdict)
        return;
    member_set_text(state, "verdict", verdict->name);
    member_set_text(state, "label", verdict->label);
    member_set_text(state, "by", row->actor);
    member_set(state, "tested_at", json_instant(row->at));
    member_set_text(state, "notes", member_text(row->body, "reason"));
    events_add(events, "operator_tested",
               message_new(N_("[operator_tested] Tested by an operator: %s"), verdict->label));
}

static json_t *describe(const json_t *state, G_GNUC_UNUSED const Entry *entry,
                        G_GNUC_UNUSED const RuleContext *context)
{
    return json_deep_copy(state);
}

const Axis tested_axis = {TESTED_AXIS, "1", apply, describe, summarise};
