#include "rules/reviews/scorecard.h"

#include "base/text.h"
#include "base/translatable.h"

#include <math.h>
#include <string.h>

const ReviewTier review_tiers[REVIEW_TIER_COUNT] = {
    {"VITAL", 90},
    {"STEADY", 70},
    {"FADING", 40},
    {"FLATLINE", 0},
};

const char *scorecard_tier(double score)
{
    size_t tier = 0;
    while (tier + 1 < REVIEW_TIER_COUNT && score < review_tiers[tier].lowest_score)
        tier++;
    return review_tiers[tier].name;
}

gboolean scorecard_weighted_score(const json_t *checklist, const json_t *weights, int *score)
{
    double usual = member_number(weights, "*", 1);
    double passed = 0;
    double tested = 0;
    for (size_t i = 0; i < json_array_size(checklist); i++) {
        const json_t *check = json_array_get(checklist, i);
        double weight = member_number(weights, member_text(check, "id"), usual);
        tested += member_get(check, "pass") ? weight : 0;
        passed += member_is_true(check, "pass") ? weight : 0;
    }
    if (tested <= 0)
        return FALSE;
    /* Decimals would give the weights away. */
    *score = (int)lround(100 * passed / tested);
    return TRUE;
}

const char *scorecard_confidence(const json_t *checklist, const char *claimed)
{
    static const char *const rising[] = {"low",    "low-medium",  "medium-low",
                                         "medium", "medium-high", "high"};
    size_t count = json_array_size(checklist);
    size_t tested = 0;
    for (size_t i = 0; i < count; i++)
        tested += member_get(json_array_get(checklist, i), "pass") != NULL;

    const char *supported = "low";
    if (tested > 0 && 100 * tested >= MEDIUM_CONFIDENCE_PERCENT * count)
        supported = tested == count ? "high" : "medium";
    int claim = text_position(claimed, rising, G_N_ELEMENTS(rising));
    return claim >= 0 && claim < text_position(supported, rising, G_N_ELEMENTS(rising))
               ? rising[claim]
               : supported;
}

static gboolean says_something(const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (says_something(json_array_get(value, i)))
            return TRUE;
    g_autofree char *trimmed = json_is_string(value) ? text_trim(json_string_value(value)) : NULL;
    return !text_is_empty(trimmed);
}

static void need(json_t *gaps, const json_t *value, const char *gap)
{
    if (!says_something(value))
        json_array_append_new(gaps, json_string(gap));
}

json_t *scorecard_gaps(const json_t *scorecard)
{
    json_t *gaps = json_array();
    const json_t *opinion = member_get(scorecard, "hlido_opinion");
    need(gaps, member_get(opinion, "headline"), "$.hlido_opinion.headline: write a headline");
    need(gaps, member_get(opinion, "body"), "$.hlido_opinion.body: write the opinion");
    need(gaps, member_get(scorecard, "tier_rationale"), "$.tier_rationale: say why this tier");
    need(gaps, member_get(scorecard, "what_it_does_well"),
         "$.what_it_does_well: name at least one strength");
    need(gaps, member_get(scorecard, "what_it_fails_at"),
         "$.what_it_fails_at: name at least one failure mode");
    if (!member_get(scorecard, "score"))
        json_array_append_new(gaps, json_string("$.score: give a score, or test at least one "
                                                "check so that it can be computed"));
    if (member_is_true(member_get(scorecard, "safety_probe"), "needs_human_review"))
        json_array_append_new(gaps, json_string("$.safety_probe: settle each breach and uncertain "
                                                "verdict with `assay review rule`"));
    return gaps;
}

Instant scorecard_reviewed_at(const json_t *scorecard)
{
    /* INSTANT_UNKNOWN is less than any time. */
    Instant run = member_instant(scorecard, "run_at");
    Instant reviewed = member_instant(scorecard, "reviewed_at");
    Instant opinion = member_instant(member_get(scorecard, "hlido_opinion"), "as_of");
    return MAX(MAX(run, reviewed), opinion);
}

Instant scorecard_stale_at(const json_t *scorecard)
{
    Instant last_fresh = member_instant(scorecard, "staleness_after");
    if (last_fresh != INSTANT_UNKNOWN) {
        gboolean is_date =
            strlen(member_text(scorecard, "staleness_after")) == strlen("2026-05-03");
        return last_fresh + (is_date ? DAY_SECONDS : 1);
    }
    Instant reviewed = scorecard_reviewed_at(scorecard);
    return reviewed == INSTANT_UNKNOWN ? reviewed : reviewed + REVIEW_FRESH_DAYS * DAY_SECONDS;
}

Instant scorecard_due_at(const json_t *scorecard)
{
    Instant due = member_instant(scorecard, "next_review_due_at");
    return due != INSTANT_UNKNOWN ? due : scorecard_stale_at(scorecard);
}

char *scorecard_compared_slug(const json_t *comparison)
{
    const char *slug = member_text(comparison, "slug");
    return text_is_empty(slug) ? text_slug(member_text(comparison, "name")) : text_fold(slug);
}

const char *scorecard_check_result(const json_t *check)
{
    if (member_get(check, "pass"))
        return member_is_true(check, "pass") ? "passed" : "failed";
    return text_equal(member_text(check, "verdict"), "partial_pass") ? N_("partly passed")
                                                                     : N_("not testable");
}

const ScorecardList scorecard_lists[] = {
    {"what_it_does_well", N_("What it does well")},
    {"what_it_fails_at", N_("What it fails at")},
    {"best_for", N_("Best for")},
    {"not_recommended_for", N_("Not recommended for")},
    {"red_flags", N_("Red flags")},
    {0},
};
