/* What follows from a scorecard's content: its tier, score, confidence and dates. */
#pragma once

#include "base/json.h"

#define SCORECARD_SCHEMA_VERSION "2.2"
#define REVIEW_METHOD_VERSION "1.0.0"

/* The member that marks a review as another publisher's. */
#define SCORECARD_IMPORT_MEMBER "assay_import"

enum {
    REVIEW_FRESH_DAYS = 90,        /* for a review that names no date of its own */
    MEDIUM_CONFIDENCE_PERCENT = 50 /* of the checks, tested; high needs all of them */
};

typedef struct {
    const char *name;
    int lowest_score;
} ReviewTier;

enum {
    REVIEW_TIER_COUNT = 4
};
extern const ReviewTier review_tiers[REVIEW_TIER_COUNT]; /* best first */

const char *scorecard_tier(double score);

/* The weighted share of the tested checks that passed, as a whole number from 0 to 100. `weights`
 * maps check ids to numbers, with "*" for the rest, and may be NULL. FALSE when no tested check
 * has any weight. */
MUST_CHECK gboolean scorecard_weighted_score(const json_t *checklist, const json_t *weights,
                                             int *score);

/* The confidence that the checklist supports, or `claimed` if that is lower. `claimed` may be
 * NULL. */
const char *scorecard_confidence(const json_t *checklist, const char *claimed);

/* What a review of our own must have before it is published, as a list of texts that begin with a
 * JSON path. Empty when it has everything. The caller unrefs. */
json_t *scorecard_gaps(const json_t *scorecard);

/* Each is INSTANT_UNKNOWN when the scorecard has no date to go by. */
Instant scorecard_reviewed_at(const json_t *scorecard);
Instant scorecard_stale_at(const json_t *scorecard); /* the first moment at which it is stale */
Instant scorecard_due_at(const json_t *scorecard);

/* The id of the entry that an item of `compared_to` names. The caller frees. */
char *scorecard_compared_slug(const json_t *comparison);

/* "passed", "failed", "partly passed" or "not testable", for an item of a checklist. */
const char *scorecard_check_result(const json_t *check);

/* The members that are lists of statements, in the order in which they are shown. */
typedef struct {
    const char *member;
    const char *heading;
} ScorecardList;

extern const ScorecardList scorecard_lists[]; /* ended by {0} */
