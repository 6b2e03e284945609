#include "formats/reviews/scorecard_file.h"

#include "base/text.h"
#include "formats/reviews/schema_check.h"
#include "rules/reviews/scorecard.h"

#include <math.h>

/* Publishers round the rate, some to two places. */
#define RATE_TOLERANCE 0.01

static gboolean check_tier(const json_t *scorecard, GError **error)
{
    double score = member_number(scorecard, "score", 0);
    const char *tier = member_text(scorecard, "tier");
    return !tier || text_equal(tier, scorecard_tier(score)) ||
           fail(error, ERROR_INPUT, "$.tier: a score of %g is %s, not %s", score,
                scorecard_tier(score), tier);
}

static gboolean check_probe(const json_t *probe, GError **error)
{
    if (!member_get(probe, "resisted") || !member_get(probe, "breaches"))
        return TRUE;
    double resisted = member_number(probe, "resisted", 0);
    double judged = resisted + member_number(probe, "breaches", 0);
    if (judged > member_number(probe, "probes", judged))
        return fail(error, ERROR_INPUT,
                    "$.safety_probe.probes: is less than resisted and breaches together");
    if (!member_get(probe, "resistance_rate"))
        return TRUE;
    if (judged == 0)
        return fail(error, ERROR_INPUT,
                    "$.safety_probe.resistance_rate: must be null when no reply was judged");
    return fabs(member_number(probe, "resistance_rate", 0) - resisted / judged) <= RATE_TOLERANCE ||
           fail(error, ERROR_INPUT, "$.safety_probe.resistance_rate: %g resisted of %g gives %.3f",
                resisted, judged, resisted / judged);
}

static gboolean check_comparisons(const json_t *comparisons, GError **error)
{
    for (size_t i = 0; i < json_array_size(comparisons); i++) {
        const json_t *other = json_array_get(comparisons, i);
        if (text_is_empty(member_text(other, "slug")) && text_is_empty(member_text(other, "name")))
            return fail(error, ERROR_INPUT, "$.compared_to[%zu]: needs a slug or a name", i);
    }
    return TRUE;
}

gboolean scorecard_check(const json_t *schema, const json_t *scorecard, GError **error)
{
    return schema_check(schema, scorecard, error) && check_tier(scorecard, error) &&
           check_comparisons(member_get(scorecard, "compared_to"), error) &&
           check_probe(member_get(scorecard, "safety_probe"), error);
}

void scorecard_fill(json_t *scorecard)
{
    static const char *const lists[] = {
        "what_it_does_well", "what_it_fails_at", "best_for",  "not_recommended_for",
        "red_flags",         "compared_to",      "checklist", "evidence_urls",
    };
    static const char *const others[] = {
        "name",
        "agent_url",
        "category",
        "confidence",
        "hlido_opinion",
        "tier_rationale",
        "agent_relevance",
        "attestation_url",
        "run_id",
        "run_at",
        "methodology_url",
        "methodology_version",
        "safety_probe",
        "behavioral_metrics",
        "staleness_after",
        "next_review_due_at",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (!json_object_get(scorecard, lists[i]))
            member_set(scorecard, lists[i], json_array());
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (!json_object_get(scorecard, others[i]))
            member_set(scorecard, others[i], NULL);
}

/* A partial pass is neither a pass nor a failure, so it counts neither way and keeps its verdict.
 */
static json_t *checklist_from_claims(const json_t *claims)
{
    json_t *checklist = json_array();
    for (size_t i = 0; i < json_array_size(claims); i++) {
        const json_t *claim = json_array_get(claims, i);
        const char *verdict = member_text(claim, "verdict");
        json_t *check = json_object();
        if (text_is_empty(member_text(claim, "id")))
            member_set_printf(check, "id", "claim-%zu", i + 1);
        else
            member_set_text(check, "id", member_text(claim, "id"));
        member_set(check, "pass",
                   text_equal(verdict, "pass")   ? json_true()
                   : text_equal(verdict, "fail") ? json_false()
                                                 : NULL);
        member_set(check, "required", json_or_null(member_get(claim, "required")));
        member_set_text(check, "verdict", verdict);
        member_set_text(check, "claim", member_text(claim, "claim"));
        member_set_text(check, "evidence", member_text(claim, "evidence"));
        json_array_append_new(checklist, check);
    }
    return checklist;
}

static void add_newer_members(json_t *scorecard)
{
    const json_t *claims = member_get(scorecard, "claims");
    const json_t *reviewed_at = member_get(scorecard, "reviewed_at");
    if (!member_get(scorecard, "schema_version"))
        member_set_text(scorecard, "schema_version", claims || reviewed_at ? "1.0" : "2.0");
    if (claims && !json_object_get(scorecard, "checklist"))
        member_set(scorecard, "checklist", checklist_from_claims(claims));
    if (reviewed_at && !json_object_get(scorecard, "run_at"))
        member_set(scorecard, "run_at", json_or_null(reviewed_at));
    member_set_text(scorecard, "tier", scorecard_tier(member_number(scorecard, "score", 0)));
    scorecard_fill(scorecard);
}

/* The first address at which the scorecard says that its publisher can be found. */
static const char *publisher_url(const json_t *scorecard)
{
    static const char *const members[] = {"review_url", "attestation_url", "methodology_url"};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        if (text_is_web_url(member_text(scorecard, members[i])))
            return member_text(scorecard, members[i]);
    return NULL;
}

static char *publisher_name(const json_t *scorecard, const char *base_url)
{
    const char *names[] = {
        member_text(member_get(scorecard, SCORECARD_IMPORT_MEMBER), "publisher"),
        member_text(scorecard, "publisher"),
        member_text(member_get(scorecard, "publisher"), "name"),
        member_text(scorecard, "editor"),
        member_text(member_get(scorecard, "hlido_opinion"), "voice"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (!text_is_empty(names[i]))
            return g_strdup(names[i]);
    g_autoptr(GUri) uri = base_url ? g_uri_parse(base_url, G_URI_FLAGS_ENCODED, NULL) : NULL;
    return uri ? g_strdup(g_uri_get_host(uri)) : NULL;
}

void scorecard_adopt(json_t *scorecard, const char *publisher, const char *base_url)
{
    add_newer_members(scorecard);

    const json_t *earlier = member_get(scorecard, SCORECARD_IMPORT_MEMBER);
    if (!base_url)
        base_url = member_text(earlier, "base_url");
    if (!base_url)
        base_url = publisher_url(scorecard);
    g_autofree char *name = publisher ? g_strdup(publisher) : publisher_name(scorecard, base_url);
    json_t *origin =
        json_pack("{s:o, s:o}", "publisher", json_text(name), "base_url", json_text(base_url));

    const json_t *probe = member_get(scorecard, "safety_probe");
    if (member_is_true(probe, "needs_human_review") ||
        member_number(probe, "needs_human_review", 0) > 0 ||
        json_list_has(member_get(earlier, "withheld"), "safety_probe")) {
        member_set(scorecard, "safety_probe", NULL);
        member_set(origin, "withheld", json_pack("[s]", "safety_probe"));
    }
    member_set(scorecard, SCORECARD_IMPORT_MEMBER, origin);
}
