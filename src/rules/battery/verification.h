/* The `verification` axis: what an entry's runs add up to. */
#pragma once

#include "rules/axis.h"
#include "rules/battery/checks.h"

/* An observation: {version, outcome, reason, started_at, finished_at, claims_digest,
 * checks: [{id, result, reason, trail}]}, with the checks in the order of CheckId. */
#define TOPIC_BATTERY "battery"

typedef enum {
    VERIFICATION_VERIFIED,
    VERIFICATION_LISTED,
    VERIFICATION_FAILED,
    VERIFICATION_DEAD,
    VERIFICATION_STATUS_COUNT,
} VerificationStatus;

extern const char *const verification_status_names[VERIFICATION_STATUS_COUNT];
extern const Axis verification_axis;

/* All that the status depends on, as a small borrowed object; NULL before the first run. */
const json_t *verification_standing(const Entry *entry);

VerificationStatus verification_status(const json_t *standing, const RuleContext *context);

/* The key of the entries that may have the status of that name, depending on the time and the
 * settings; NULL when any entry may. The caller frees. */
char *verification_key(const char *status);

/* The status of an entry that has had only this run. */
VerificationStatus verification_first_status(RunOutcome outcome);

/* The entry's `verification` member. The caller unrefs. */
json_t *verification_describe(const Entry *entry, const RuleContext *context);

/* Whether the battery runs on it by schedule. */
gboolean verification_is_scheduled(const Entry *entry);

/* When its next run is due, which is in the past if its claims have not been checked as they are.
 */
Instant verification_due(const Entry *entry, const Settings *settings);
