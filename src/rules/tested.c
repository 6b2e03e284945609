#include "rules/tested.h"

#include "base/text.h"

#include <string.h>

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

static void read_state(void *state, const json_t *json)
{
    const char *name = member_text(json, "verdict");
    *(OperatorTest *)state = (OperatorTest){
        name ? tested_verdict_parse(name, NULL) : NULL, g_strdup(member_text(json, "by")),
        g_strdup(member_text(json, "notes")), member_instant(json, "tested_at")};
}

static void write_state(json_t *json, const void *state)
{
    const OperatorTest *test = state;
    if (!test->verdict)
        return;
    member_set_text(json, "verdict", test->verdict->name);
    member_set_text(json, "label", test->verdict->label);
    member_set_text(json, "by", test->by);
    member_set(json, "tested_at", json_instant(test->at));
    member_set_text(json, "notes", test->notes);
}

static void clear_state(void *state)
{
    OperatorTest *test = state;
    g_free(test->by);
    g_free(test->notes);
    memset(test, 0, sizeof *test);
}

static const StateForm form = {sizeof(OperatorTest), read_state, write_state, clear_state};

static void apply(void *state, const Row *row, G_GNUC_UNUSED const Entry *entry, json_t *events)
{
    const TestedVerdict *verdict = verdict_of(row);
    if (verdict || is_lapse(row))
        clear_state(state);
    if (!verdict)
        return;
    *(OperatorTest *)state = (OperatorTest){verdict, g_strdup(row->actor),
                                            g_strdup(member_text(row->body, "reason")), row->at};
    events_add(events, "operator_tested",
               message_new(N_("[operator_tested] Tested by an operator: %s"), verdict->label));
}

static json_t *describe(const void *state, G_GNUC_UNUSED const Entry *entry,
                        G_GNUC_UNUSED const RuleContext *context)
{
    json_t *described = state ? json_object() : NULL;
    if (state)
        write_state(described, state);
    return described;
}

const Axis tested_axis = {"operator_tested", "1", &form, apply, describe, summarise};

const OperatorTest *entry_operator_test(const Entry *entry)
{
    const OperatorTest *test = entry_axis_state(entry, tested_axis.name);
    return test && test->verdict ? test : NULL;
}
