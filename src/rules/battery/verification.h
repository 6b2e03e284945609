/* The `verification` axis: what an entry's runs add up to. */
#pragma once

#include "rules/axis.h"
#include "rules/battery/check_standing.h"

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

/* Each is borrowed, and NULL before the first run. The last run is without its trails. */
const CheckStanding *verification_standing(const Entry *entry);
const json_t *verification_last_run(const Entry *entry);

VerificationStatus verification_status(const CheckStanding *standing, const RuleContext *context);

/* When its pass runs out; INSTANT_UNKNOWN unless one holds. */
Instant verification_expires_at(const Entry *entry, const RuleContext *context);

/* The key of the entries that may have the status of that name, depending on the time and the
 * settings; NULL when any entry may. The caller frees. */
char *verification_key(const char *status);

/* The status of an entry that has had only this run. */
VerificationStatus verification_first_status(RunOutcome outcome);

/* Whether the battery runs on it by schedule. */
gboolean verification_is_scheduled(const Entry *entry);

/* When its next run is due, which is in the past if its claims have not been checked as they are.
 */
Instant verification_due(const Entry *entry, const Settings *settings);
