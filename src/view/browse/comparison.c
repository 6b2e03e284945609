#include "view/browse/comparison.h"

#include "app/register/history.h"
#include "base/message.h"
#include "base/text.h"
#include "base/visible_text.h"
#include "rules/entry_document.h"
#include "rules/register/register.h"
#include "rules/register/tier.h"
#include "view/browse/entry_row.h"
#include "view/entry_verdict.h"
#include "view/explanation.h"

#include <string.h>

enum {
    TEXT_CHARACTERS = 160,
    TOOL_NAMES = 30,
    TOOL_NAME_CHARACTERS = 64,
};

/* An entry, and what has been worked out from it. */
typedef struct {
    const Entry *entry;
    const RuleContext *rules;
    json_t *document;
    json_t *explanation;
    json_t *verdict;
    json_t *details; /* of its tool list; NULL when there is none */
} Subject;

static void subject_clear(gpointer data)
{
    Subject *subject = data;
    json_decref(subject->document);
    json_decref(subject->explanation);
    json_decref(subject->verdict);
    json_decref(subject->details);
}

/* A cell has some of these members, and may have a `url` and the time `at` of its evidence:
 *
 *     {words}     our own, to be translated       {marks}   tags
 *     {text}      a stranger's                    {bar: {points, ceiling, maximum}}
 *     {unknown}   why there is no value           {day}     a date
 *     {names, more}   a list of a stranger's, and how many more there are
 *
 * `which` tells apart the rows that share a function. */
typedef json_t *(*CellMaker)(const Subject *subject, int which);

static json_t *unknown_cell(const char *why)
{
    return json_pack("{s:s}", "unknown", why);
}

/* An unknown that the reader must not miss, so its row stays even when nothing else is in it. */
static json_t *gap_cell(const char *why)
{
    return json_pack("{s:s, s:b}", "unknown", why, "is_gap", TRUE);
}

static json_t *words_cell(const char *words)
{
    return json_pack("{s:o}", "words", json_text(words));
}

static json_t *text_cell(const char *text)
{
    if (text_is_empty(text))
        return unknown_cell(N_("not stated"));
    g_autofree char *kept = text_shorten(text, TEXT_CHARACTERS);
    return json_pack("{s:o}", "text", json_text(kept));
}

/* Takes `mark`. */
static json_t *mark_cell(json_t *mark, const json_t *at)
{
    return json_pack("{s:[o], s:o}", "marks", mark, "at", json_or_null(at));
}

static json_t *bar_cell(double points, double ceiling, double maximum)
{
    return json_pack("{s:{s:f, s:f, s:f, s:b}}", "bar", "points", points, "ceiling", ceiling,
                     "maximum", maximum, "is_open", ceiling > points);
}

static const char *why_unmeasured(const Entry *entry)
{
    return entry_own_repo(entry) ? N_("no evidence yet") : N_("not scored");
}

static json_t *verdict_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    return mark_cell(
        mark_new(member_text(subject->verdict, "headline"), member_text(subject->verdict, "tone")),
        NULL);
}

static json_t *trust_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    const json_t *trust = member_get(subject->document, "trust");
    return trust_is_measured(subject->entry)
               ? bar_cell(member_number(trust, "score", 0), member_number(trust, "ceiling", 0), 100)
               : gap_cell(why_unmeasured(subject->entry));
}

static json_t *dimension_cell(const Subject *subject, int which)
{
    if (!trust_is_measured(subject->entry))
        return unknown_cell(why_unmeasured(subject->entry));
    const json_t *dimension =
        json_array_get(member_get(subject->explanation, "dimensions"), (size_t)which);
    const json_t *inputs = member_get(dimension, "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++)
        if (member_is_true(json_array_get(inputs, i), "is_known"))
            return bar_cell(member_number(dimension, "points", 0),
                            member_number(dimension, "ceiling", 0),
                            member_number(dimension, "maximum", 0));
    return gap_cell(N_("unknown"));
}

static json_t *health_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    double health = health_of(subject->entry);
    return trust_is_measured(subject->entry) ? bar_cell(health, health, 100)
                                             : unknown_cell(why_unmeasured(subject->entry));
}

static json_t *grade_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    return text_cell(trust_of(subject->entry).grade->letter);
}

static json_t *standing_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    g_autoptr(json_t) marks = standing_marks(subject->entry);
    return json_array_size(marks) > 0 ? json_pack("{s:O}", "marks", marks)
                                      : words_cell(N_("Listed"));
}

static json_t *verification_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    ChecksLook checks = checks_look(subject->entry, subject->rules);
    if (checks.at == INSTANT_UNKNOWN)
        return gap_cell(N_("not checked"));
    g_autoptr(json_t) at = json_instant(checks.at);
    return mark_cell(mark_new(checks.look.label, checks.look.tone), at);
}

static json_t *uninspected_cell(const Subject *subject)
{
    return text_equal(entry_kind(subject->entry), KIND_MCP) ? gap_cell(N_("not inspected"))
                                                            : unknown_cell(N_("does not apply"));
}

static json_t *tier_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    json_t *mark = register_mark(subject->entry);
    const json_t *rating = member_get(subject->document, "register");
    return mark ? mark_cell(mark, member_get(rating, "inspected_at")) : uninspected_cell(subject);
}

static json_t *capabilities_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    const json_t *rating = member_get(subject->document, "register");
    const json_t *names = member_get(rating, "capabilities");
    if (json_array_size(names) == 0)
        return member_get(rating, "digest") ? words_cell(N_("None found"))
                                            : uninspected_cell(subject);
    json_t *marks = json_array();
    for (size_t i = 0; i < json_array_size(names); i++)
        json_array_append_new(marks, mark_new(json_string_value(json_array_get(names, i)), "warn"));
    return json_pack("{s:o}", "marks", marks);
}

static json_t *posture_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    const RegisterTerm *posture = register_term(
        register_postures, member_text(member_get(subject->document, "register"), "auth_posture"));
    return posture ? mark_cell(mark_new(posture->label, posture->tone), NULL)
                   : uninspected_cell(subject);
}

static json_t *tools_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    const json_t *tools = member_get(subject->details, "tools");
    if (json_array_size(tools) == 0)
        return register_listing(subject->entry)->is_complete && tools ? words_cell(N_("None found"))
                                                                      : uninspected_cell(subject);
    json_t *names = json_array();
    for (size_t i = 0; i < MIN(json_array_size(tools), TOOL_NAMES); i++) {
        const char *name = member_text(json_array_get(tools, i), "name");
        g_autofree char *shown = visible_text(name, name ? strlen(name) : 0, SPACES_MARKED);
        g_autofree char *kept = text_shorten(shown, TOOL_NAME_CHARACTERS);
        json_array_append_new(names, json_text(kept));
    }
    size_t more = json_array_size(tools) - json_array_size(names);
    return json_pack("{s:o, s:o?}", "names", names, "more",
                     more > 0 ? json_integer((json_int_t)more) : NULL);
}

static json_t *scan_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    const json_t *heat = member_get(subject->document, "heat");
    json_t *mark = scan_mark(subject->entry);
    if (mark)
        return mark_cell(mark, member_get(member_get(heat, "scan"), "scanned_at"));
    return heat ? gap_cell(N_("not checked")) : unknown_cell(N_("does not apply"));
}

static json_t *advisories_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    const json_t *advisories = member_get(subject->document, "advisories");
    gint64 count = member_integer(advisories, "count", -1);
    if (count < 0)
        return gap_cell(N_("not checked"));

    return mark_cell(
        count > 0 ? mark_saying(message_new(N_("[advisories_known] %d known"), (int)count), "warn")
                  : mark_new(N_("None known"), "good"),
        member_get(advisories, "observed_at"));
}

static json_t *review_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    const json_t *review = member_get(subject->document, "review");
    if (!member_get(review, "score"))
        return unknown_cell(N_("not reviewed"));
    double score = member_number(review, "score", 0);
    json_t *cell = bar_cell(score, score, 100);
    member_set(cell, "at", json_or_null(member_get(review, "reviewed_at")));
    if (member_is_true(review, "stale"))
        member_set(cell, "marks", json_pack("[o]", mark_new(N_("stale"), "warn")));
    return cell;
}

static json_t *tested_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    const json_t *tested = member_get(subject->document, "operator_tested");
    return tested ? mark_cell(mark_new(member_text(tested, "label"), ""),
                              member_get(tested, "tested_at"))
                  : unknown_cell(N_("not tested"));
}

static json_t *signal_cell(const Subject *subject, int which)
{
    const json_t *inputs = member_get(subject->explanation, "evidence");
    const json_t *input = NULL;
    for (size_t i = 0; i < json_array_size(inputs); i++)
        if (text_equal(member_text(json_array_get(inputs, i), "signal"),
                       signal_definitions[which].name))
            input = json_array_get(inputs, i);
    const char *text = member_text(input, "text");
    if (!member_is_true(input, "is_known"))
        return unknown_cell(text);
    if (signal_definitions[which].type == SIGNAL_TYPE_TIME)
        return json_pack("{s:O}", "day", member_get(input, "value"));
    /* A licence's name is a stranger's. */
    gboolean is_as_given = text_equal(text, member_text(input, "value"));
    return is_as_given ? text_cell(text)
                       : json_pack("{s:o}", "words", member_message(input, "text"));
}

static json_t *observed_cell(const Subject *subject, G_GNUC_UNUSED int which)
{
    Instant at = entry_observed_at(subject->entry);
    return at == INSTANT_UNKNOWN ? unknown_cell(N_("unknown"))
                                 : json_pack("{s:o}", "day", json_instant(at));
}

static const char *const claim_rows[][2] = {
    {"description", N_("Description")}, {"category", N_("Category")},   {"repo", N_("Repository")},
    {"interfaces", N_("Interfaces")},   {"auth", N_("Authentication")},
};

static json_t *claim_cell(const Subject *subject, int which)
{
    const char *field = claim_rows[which][0];
    const json_t *claim = member_get(subject->entry->claims, field);
    g_autofree char *joined = json_is_array(claim) ? json_list_join(claim, ", ") : NULL;
    json_t *cell = text_cell(joined ? joined : json_string_value(claim));
    if (claim && text_equal(field, "repo") && !entry_links_count(subject->entry))
        member_set(cell, "marks",
                   json_pack("[o]", mark_new(N_("Claimed, not confirmed"), "unknown")));
    return cell;
}

typedef struct {
    const GArray *subjects;
    json_t *groups;
} Table;

static void begin_group(Table *table, const char *title)
{
    json_array_append_new(table->groups, json_pack("{s:s, s:[]}", "title", title, "rows"));
}

/* A cell with a value leads to `anchor` on its entry's page, unless that is NULL. */
static void add_row(Table *table, const char *label, const char *anchor, CellMaker make, int which)
{
    g_autoptr(json_t) cells = json_array();
    gboolean is_needed = FALSE;
    for (guint i = 0; i < table->subjects->len; i++) {
        const Subject *subject = &g_array_index(table->subjects, Subject, i);
        json_t *cell = make(subject, which);
        gboolean is_known = !member_get(cell, "unknown");
        g_autofree char *id = g_uri_escape_string(subject->entry->id, NULL, FALSE);
        if (is_known && anchor)
            member_set_printf(cell, "url", "/agents/%s#%s", id, anchor);
        is_needed |= is_known || member_is_true(cell, "is_gap");
        json_array_append_new(cells, cell);
    }
    json_t *group = json_array_get(table->groups, json_array_size(table->groups) - 1);
    if (is_needed)
        json_array_append_new(member_get(group, "rows"),
                              json_pack("{s:s, s:b, s:O}", "label", label, "is_part",
                                        make == dimension_cell, "cells", cells));
}

static void add_rows(Table *table)
{
    static const char *const dimension_labels[DIMENSION_COUNT] = {
        N_("Activity"), N_("Adoption"), N_("Transparency"), N_("Safety"), N_("Identity")};
    begin_group(table, N_("Can I use this?"));
    add_row(table, N_("Verdict"), NULL, verdict_cell, 0);

    begin_group(table, N_("Tools"));
    add_row(table, N_("MCP tier"), "register", tier_cell, 0);
    add_row(table, N_("Could"), "register", capabilities_cell, 0);
    add_row(table, N_("Auth posture"), "register", posture_cell, 0);
    add_row(table, N_("Tool names"), NULL, tools_cell, 0);

    begin_group(table, N_("Scores"));
    add_row(table, N_("Trust"), "trust", trust_cell, 0);
    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        add_row(table, dimension_labels[dimension], NULL, dimension_cell, dimension);
    add_row(table, N_("Health"), "health", health_cell, 0);
    add_row(table, N_("Evidence grade"), "evidence", grade_cell, 0);

    begin_group(table, N_("Checks and opinions"));
    add_row(table, N_("State"), NULL, standing_cell, 0);
    add_row(table, N_("Automated checks"), "verification", verification_cell, 0);
    add_row(table, N_("Skill scan"), "skill", scan_cell, 0);
    add_row(table, N_("Advisories"), "advisories", advisories_cell, 0);
    add_row(table, N_("Review"), "review", review_cell, 0);
    add_row(table, N_("Tested by an operator"), NULL, tested_cell, 0);

    begin_group(table, N_("Evidence"));
    add_row(table, N_("Last observed"), "evidence", observed_cell, 0);
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (!signal_definitions[id].is_detail && !signal_definitions[id].is_internal)
            add_row(table, signal_definitions[id].label, NULL, signal_cell, id);

    begin_group(table, N_("What it says of itself"));
    for (int i = 0; i < (int)G_N_ELEMENTS(claim_rows); i++)
        add_row(table, claim_rows[i][1], NULL, claim_cell, i);
}

json_t *comparison_groups(App *app, const GPtrArray *entries, GError **error)
{
    RuleContext rules = app_rule_context(app);
    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    g_array_set_clear_func(subjects, subject_clear);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        Subject subject = {entry, &rules};
        if (!inspection_details(app, register_listing(entry)->stored, &subject.details, error))
            return NULL;
        subject.document = entry_document(entry, &rules);
        subject.explanation = explanation_of(entry, rules.now);
        subject.verdict = entry_verdict(app, subject.document);
        g_array_append_val(subjects, subject);
    }
    Table table = {subjects, json_array()};
    add_rows(&table);
    for (size_t i = json_array_size(table.groups); i-- > 0;)
        if (json_array_size(member_get(json_array_get(table.groups, i), "rows")) == 0)
            json_array_remove(table.groups, i);
    return table.groups;
}
