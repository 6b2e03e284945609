/* How a company's decisions change a ruling. */
#pragma once

#include "rules/company/decision.h"
#include "rules/company/subject.h"
#include "rules/policy/checks.h"

/* After the checks. A block denies, whatever else holds, and no waiver lifts it. An allowance
 * settles what was seen when it was made, and nothing else. */
void judging_apply_decisions(const Judging *judging);

/* Whether a reason says only that evidence is lacking or old, which an allowance settles. */
gboolean reason_is_lack(const Reason *reason);

/* Whether an allowance can excuse it. */
gboolean reason_can_be_accepted(const Reason *reason);

/* Its item of Decision.accepted. The caller unrefs. */
json_t *reason_acceptance(const Reason *reason);

/* The code that best says why: `allowed`, or else that of the gravest reason, or NULL. */
const char *ruling_main_code(const Ruling *ruling);

/* Whether other bytes stand under an exact version than the allowance saw. */
gboolean allowance_is_swapped(const Decision *allowance, const Evidence *evidence);

/* Whether a decision is about one of the evidence's own names. */
gboolean evidence_is_decided(const DecisionBook *book, const Evidence *evidence);

/* Those decisions, newest first, and after them the blocks of a private package's bare name. The
 * caller unrefs. */
GPtrArray *decisions_bearing_on(const DecisionBook *book, const Evidence *evidence);
