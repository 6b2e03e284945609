#include "view/entry_verdict.h"

#include "base/text.h"
#include "base/translatable.h"
#include "rules/entry_document.h"
#include "store/read_memory.h"
#include "view/lookup/answer.h"

#include <string.h>

typedef struct {
    const char *headline;
    const char *advice;
    const char *tone;
} Look;

static const Look looks[] = {
    [POLICY_ALLOW] = {N_("Nothing on record stands in the way"),
                      N_("It meets this registry's policy. That is no guarantee of safety."),
                      "good"},
    [POLICY_UNKNOWN] = {N_("Not enough is known"),
                        N_("Evidence is missing or old, which says nothing against it. Check it "
                           "yourself before you use it."),
                        "unknown"},
    [POLICY_REVIEW] = {N_("Look into it first"),
                       N_("Someone should weigh these reasons before it is used."), "warn"},
    [POLICY_DENY] = {N_("Do not use it"), N_("This registry's policy rules it out."), "bad"},
};

static const Look without_policy = {
    N_("No verdict for now"),
    N_("This registry's policy could not be read. The evidence on this page still stands."),
    "unknown"};

static const struct {
    const char *code; /* or its beginning; the first that fits counts */
    const char *anchor;
    gboolean is_lack; /* of evidence, so that it must not look bad */
} reason_places[] = {
    {"tier_not_scanned", "register", TRUE},
    {"tier_", "register"},
    {"tool_list_old", "register", TRUE},
    {"scan_incomplete", "findings", TRUE},
    {"finding_", "findings"},
    {"advisory_", "advisories"},
    {"verification_", "verification"},
    {"review_", "review"},
    {"state_warning", "warnings"},
    {"state_", "about"},
    {"lookalike", "submission"},
    {"trust_low", "trust"},
    {"trust_unknown", "evidence", TRUE},
    {"no_evidence", "evidence", TRUE},
    {"evidence_stale", "evidence", TRUE},
    {"grade_low", "evidence"},
    {"", "grounds"},
};

static PolicyVerdict verdict_in(const json_t *object)
{
    PolicyVerdict verdict;
    return policy_verdict_parse(member_text(object, "verdict"), &verdict) ? verdict
                                                                          : POLICY_UNKNOWN;
}

static gboolean is_low_for_unknowns(const json_t *reason, const json_t *entry)
{
    return text_equal(member_text(reason, "code"), why_definitions[WHY_TRUST_LOW].code) &&
           member_number(member_get(entry, "trust"), "ceiling", 0) >= POLICY_REVIEW_BELOW_TRUST;
}

static const char *message_of_rule(const json_t *findings, const char *rule)
{
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (text_equal(member_text(json_array_get(findings, i), "rule"), rule))
            return member_text(json_array_get(findings, i), "message");
    return NULL;
}

/* Programs are given the id of the scan's rule, and people what it found. */
static void put_rule_in_words(json_t *reason, const json_t *entry)
{
    const char *rule = member_text(reason, "about"), *message = member_text(reason, "message");
    const json_t *scan = member_get(member_get(entry, "heat"), "scan");
    const char *found = message_of_rule(member_get(scan, "findings"), rule);
    if (!found)
        found = message_of_rule(member_get(member_get(entry, "register"), "poisoning"), rule);
    if (!found || !g_str_has_suffix(message, rule))
        return;
    member_set_text(reason, "found", found);
    member_set_printf(reason, "message", "%.*s", (int)strcspn(message, ":"), message);
}

/* Gives the verdict that the reason should look like. */
static PolicyVerdict describe_reason(json_t *reason, const json_t *entry)
{
    size_t place = 0;
    while (!g_str_has_prefix(member_text(reason, "code"), reason_places[place].code))
        place++;
    PolicyVerdict verdict = verdict_in(reason);
    if (verdict == POLICY_REVIEW &&
        (reason_places[place].is_lack || member_is_true(reason, "undecided") ||
         is_low_for_unknowns(reason, entry)))
        verdict = POLICY_UNKNOWN;
    /* The day as the policy wrote it, which no time zone may move. */
    json_t *waiver = member_get(reason, "waiver");
    if (waiver)
        member_set_printf(waiver, "last_day", "%.10s",
                          instant_rfc3339(member_instant(waiver, "expires_at") - 1).text);
    if (g_str_has_prefix(member_text(reason, "code"), "finding_"))
        put_rule_in_words(reason, entry);
    member_set_text(reason, "anchor", reason_places[place].anchor);
    member_set_text(reason, "tone", verdict == POLICY_ALLOW ? "" : looks[verdict].tone);
    return verdict;
}

static json_t *with_look(json_t *verdict, const Look *look)
{
    member_set_text(verdict, "headline", look->headline);
    member_set_text(verdict, "advice", look->advice);
    member_set_text(verdict, "tone", look->tone);
    return verdict;
}

json_t *entry_verdict(const App *app, const json_t *entry)
{
    g_autoptr(Policy) policy = lookup_policy(app, NULL);
    if (!policy)
        return with_look(json_pack("{s:n}", "verdict"), &without_policy);

    json_t *ruling = public_ruling(policy, entry, app_now(app));
    const json_t *reasons = member_get(ruling, "reasons");
    PolicyVerdict gravest = POLICY_ALLOW;
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        PolicyVerdict shown = describe_reason(json_array_get(reasons, i), entry);
        gravest = MAX(gravest, shown);
    }
    member_set(ruling, "has_reasons", json_boolean(json_array_size(reasons) > 0));
    return with_look(ruling, &looks[gravest]);
}

static gboolean policy_denies(const App *app, const Entry *entry, AnswerInputs *inputs)
{
    g_autoptr(Policy) policy = lookup_policy(app, NULL);
    if (!policy)
        policy = policy_new();
    RuleContext context = app_rule_context(app);
    context.is_only_judged = TRUE;
    g_autoptr(json_t) document = entry_document(entry, &context);
    g_autoptr(Evidence) evidence = evidence_read(document);
    g_autoptr(Ruling) ruling = policy_rule(policy, &(PolicySubject){evidence}, context.now);
    answer_inputs_end_at(inputs, ruling->holds_until);
    return ruling->verdict == POLICY_DENY;
}

gboolean entry_is_denied(const App *app, const Entry *entry, AnswerInputs *inputs)
{
    json_t *known = inputs ? NULL : read_memory_notes(app->store, "denied");
    if (member_get(known, entry->id))
        return member_is_true(known, entry->id);
    gboolean is_denied = policy_denies(app, entry, inputs);
    member_set(known, entry->id, json_boolean(is_denied));
    return is_denied;
}
