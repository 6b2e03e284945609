#include "view/entry_page.h"

#include "base/message.h"
#include "base/text.h"
#include "base/translatable.h"
#include "record/state.h"
#include "rules/lifecycle.h"
#include "rules/search/naming.h"
#include "store/score_store.h"
#include "view/battery/run_view.h"
#include "view/browse/entry_row.h"
#include "view/entry_json.h"
#include "view/entry_verdict.h"
#include "view/explanation.h"
#include "view/history.h"
#include "view/score_chart.h"
#include "view/sections.h"

#include <string.h>

enum {
    RECENT_HISTORY_ROWS = 10,
    CHART_POINTS = 400,
    PAGE_DESCRIPTION_CHARACTERS = 220,
};

static const char *kind_label(const Entry *entry)
{
    if (text_equal(entry_kind(entry), KIND_MCP))
        return N_("MCP server");
    return text_equal(entry_kind(entry), KIND_SKILL) ? N_("Skill") : N_("Agent");
}

static const char *admission_in_words(Admission admitted)
{
    static const char *const words[] = {
        [ADMITTED_BY_DISCOVERY] = N_("by discovery; its eligibility was not reviewed"),
        [ADMITTED_BY_REVIEW] = N_("by an operator's review of its eligibility"),
        [ADMITTED_BY_IMPORT] = N_("by import; its eligibility was not reviewed"),
        [ADMITTED_BY_SYNC] = N_("by sync with another registry; its eligibility was not reviewed"),
        [ADMITTED_BY_DOMAIN_PROOF] = N_("by proof of its domain; its eligibility was not reviewed"),
    };
    return words[admitted];
}

static json_t *listed_claims(const Entry *entry)
{
    static const char *const lists[][2] = {{"interfaces", N_("Interfaces")},
                                           {"auth", N_("Authentication")},
                                           {"capabilities", N_("Claims to do")}};
    json_t *claims = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        json_t *items = member_get(entry->claims, lists[i][0]);
        if (items)
            json_array_append_new(claims,
                                  json_pack("{s:s, s:O}", "label", lists[i][1], "items", items));
    }
    return claims;
}

static json_t *short_description(const Entry *entry)
{
    const char *description = entry_claim(entry, "description");
    return json_short_text(description, PAGE_DESCRIPTION_CHARACTERS);
}

/* A verdict in its favour must not pass for one on evidence that nobody has. */
static gboolean is_allowed_with_gaps(const json_t *ruling, const json_t *inputs)
{
    gboolean has_gap = FALSE;
    for (size_t i = 0; i < json_array_size(inputs); i++)
        has_gap |= !member_get(json_array_get(inputs, i), "at");
    return has_gap && text_equal(member_text(ruling, "verdict"), "allow");
}

/* The text of a time begins with its day in UTC, which the page gives in the site's zone. */
static void separate_days(const json_t *inputs)
{
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        json_t *input = json_array_get(inputs, i);
        json_t *rest = json_array_get(member_get(member_get(input, "text_parts"), "values"), 1);
        if (!rest || member_instant(input, "value") == INSTANT_UNKNOWN)
            continue;
        member_set_text(input, "day", member_text(input, "value"));
        member_set_message(input, "text", json_incref(rest));
    }
}

static json_t *explanation_for_page(const Entry *entry, Instant now)
{
    json_t *explanation = explanation_of(entry, now);
    const json_t *dimensions = member_get(explanation, "dimensions");
    for (size_t i = 0; i < json_array_size(dimensions); i++)
        separate_days(member_get(json_array_get(dimensions, i), "inputs"));
    separate_days(member_get(explanation, "health_inputs"));
    separate_days(member_get(explanation, "evidence"));
    return explanation;
}

json_t *entry_page_context(App *app, const Entry *entry, GError **error)
{
    g_autoptr(json_t) sections = entry_sections_build(app, entry, error);
    gboolean has_more = FALSE;
    HistoryPage recent = {AUDIENCE_READER, G_MAXINT64, RECENT_HISTORY_ROWS};
    g_autoptr(json_t) history =
        sections ? history_page(app, entry, &recent, &has_more, error) : NULL;
    g_autoptr(json_t) series =
        history ? score_series(app->store, entry->id, CHART_POINTS, error) : NULL;
    if (!series)
        return NULL;

    RuleContext rules = app_rule_context(app);
    json_t *explanation = explanation_for_page(entry, rules.now);
    json_t *document = entry_document(entry, &rules);
    json_t *context =
        json_pack("{s:o, s:o, s:O, s:o, s:o, s:o?, s:b}", "entry", document, "explanation",
                  explanation, "sections", sections, "ruling", entry_verdict(app, document),
                  "grounds", entry_evidence_rows(document, checks_look(entry, &rules)), "chart",
                  score_chart(series), "title_is_name", TRUE);
    member_set(context, "heading", entry_heading(entry));
    member_set_text(member_get(context, "heading"), "name", entry_title(entry));
    member_set(context, "page_description", short_description(entry));
    member_set(context, "has_long_description",
               json_boolean(!text_equal(member_text(context, "page_description"),
                                        entry_claim(entry, "description"))));
    member_set_text(context, "stylesheet", "entry.css");
    member_set(context, "has_gaps",
               json_boolean(is_allowed_with_gaps(member_get(context, "ruling"),
                                                 member_get(context, "grounds"))));

    member_set(context, "history", json_incref(history));
    member_set(context, "has_older_history", json_boolean(has_more));
    member_set(context, "listed_claims", listed_claims(entry));
    member_set_text(context, "kind_label", kind_label(entry));
    member_set_text(context, "admission", admission_in_words(entry->admitted));
    member_set_text(context, "state_meaning", state_meaning(lifecycle_state(entry)));
    member_set(context, "is_measured", json_boolean(trust_is_measured(entry)));
    member_set(context, "is_legacy", json_boolean(entry->decided_state == STATE_LEGACY));
    member_set(context, "is_confirmed", json_boolean(entry->decided_state == STATE_VERIFIED));
    member_set(context, "can_improve",
               json_boolean(json_array_size(member_get(explanation, "improvements")) > 0));
    return context;
}
