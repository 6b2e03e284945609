/* All that an entry's verification status depends on. Aborted runs leave it alone. */
#pragma once

#include "rules/battery/checks.h"

/* Runs in a row that got no answer. Whether that was a death depends on settings, so it is decided
 * only when asked. */
typedef struct {
    gint64 runs; /* 0 for none */
    Instant since;
    gint64 seconds;
} Streak;

typedef enum {
    ANSWER_NONE,
    ANSWER_2XX,
    ANSWER_OTHER,
    ANSWER_FAIL,
} RunAnswer;

/* The digests are those of checked_claims_digest(). */
typedef struct {
    /* Of the latest run. */
    RunOutcome outcome;
    gboolean is_failing; /* one of its checks failed */
    Instant checked_at;
    Digest checked_claims;

    /* Of the latest run with an answer. */
    RunAnswer answer;
    Instant answered_at;

    /* Of the latest pass with no failed run since. */
    gboolean has_pass;
    Instant passed_at;
    Digest passed_claims;
    GArray *outages; /* of Streak: those that have ended since; NULL for none */

    Streak streak; /* the present one */

    /* Of the entry as it is now. */
    Digest claims;
    gboolean has_homepage;
} CheckStanding;

void check_standing_clear(CheckStanding *standing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CheckStanding, check_standing_clear)

/* `run` is the body of a run that was not aborted. */
void check_standing_take_run(CheckStanding *standing, const json_t *run, Instant at);

gboolean streak_is_at_least(const Streak *streak, double runs, double seconds);

/* The caller unrefs the one and clears the other. */
json_t *check_standing_json(const CheckStanding *standing);
CheckStanding check_standing_from_json(const json_t *json);
