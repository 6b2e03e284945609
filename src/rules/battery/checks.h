/* The battery's five checks, what they are given, and the outcome that their results add up to. */
#pragma once

#include "base/digest.h"

#define BATTERY_VERSION "1.2.0"

enum {
    FAILURES_TO_FAIL = 3,
    CHECKS_BEYOND_HOMEPAGE_TO_PASS = 2,
};

typedef enum {
    CHECK_HOMEPAGE,
    CHECK_PRICING,
    CHECK_ENDPOINT,
    CHECK_AUTH,
    CHECK_CAPABILITIES,
    CHECK_COUNT,
} CheckId;

typedef enum {
    RESULT_PASS,
    RESULT_FAIL,
    RESULT_SKIP,
    RESULT_COUNT,
} CheckResult;

typedef enum {
    RUN_PASS,
    RUN_PARTIAL,
    RUN_FAIL,
    RUN_UNREACHABLE,
    RUN_ABORTED, /* stopped through no fault of the entry's; it counts for nothing */
    RUN_OUTCOME_COUNT,
} RunOutcome;

typedef struct {
    const char *id;
    const char *title;
    const char *runs_when;
    const char *passes_when;
} BatteryCheck;

extern const BatteryCheck battery_checks[CHECK_COUNT];
extern const char *const check_result_names[RESULT_COUNT];
extern const char *const run_outcome_names[RUN_OUTCOME_COUNT];

/* The outcome of a run that was not aborted. */
RunOutcome run_outcome_of(gboolean homepage_answered, const CheckResult results[CHECK_COUNT]);

/* A message on how the results gave that outcome. The caller unrefs. */
json_t *run_outcome_reason(RunOutcome outcome, const CheckResult results[CHECK_COUNT]);

/* Of a run's document; an unknown outcome reads as RUN_ABORTED, an unknown result as a skip. */
RunOutcome run_outcome(const json_t *run);
CheckResult run_result(const json_t *run, CheckId check);

/* A message on why a check does not apply to these claims, or NULL when it does. The caller
 * unrefs. */
json_t *check_skip_reason(CheckId check, const json_t *claims);

/* The declared methods other than "none". The caller unrefs. */
json_t *declared_auth_methods(const json_t *claims);

/* Of the claims that the battery reads. The order of a list does not matter. */
Digest checked_claims_digest(const json_t *claims);
