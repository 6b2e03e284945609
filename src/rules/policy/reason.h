/* Verdicts, and the codes that explain them. */
#pragma once

#include "base/error.h"

/* Of several, the last in this order prevails. */
typedef enum {
    POLICY_ALLOW,
    POLICY_UNKNOWN,
    POLICY_REVIEW,
    POLICY_DENY,
} PolicyVerdict;

const char *policy_verdict_name(PolicyVerdict verdict);
MUST_CHECK gboolean policy_verdict_parse(const char *name, PolicyVerdict *verdict);

typedef enum {
    WHY_NO_ENTRY,
    WHY_PACKAGE_NOT_ITS_OWN,
    WHY_DELISTED,
    WHY_TIER_DANGEROUS,
    WHY_FINDING_CRITICAL,
    WHY_ADVISORY_CRITICAL,
    WHY_VERIFICATION_FAILED,
    WHY_VERIFICATION_DEAD,
    WHY_REVIEW_FLATLINE,
    WHY_STATE_WARNING,
    WHY_STATE_LEGACY,
    WHY_TIER_RISKY,
    WHY_TIER_NOT_SCANNED,
    WHY_TOOL_LIST_OLD,
    WHY_FINDING_HIGH,
    WHY_ADVISORY_HIGH,
    WHY_ADVISORY_UNRATED,
    WHY_SCAN_INCOMPLETE,
    WHY_LOOKALIKE,
    WHY_TRUST_LOW,
    WHY_TRUST_UNKNOWN,
    WHY_NO_EVIDENCE,
    WHY_EVIDENCE_STALE,
    WHY_GRADE_LOW,
    WHY_STATE_NOT_ACCEPTED,
    WHY_NOT_VERIFIED,
    WHY_TIER_CAUTION,
    WHY_FINDING_MEDIUM,
    WHY_FINDING_LOW,
    WHY_ADVISORY_MEDIUM,
    WHY_ADVISORY_LOW,
    WHY_ADVISORIES_UNKNOWN,
    WHY_WAIVER_EXPIRED,
    WHY_COUNT,
} Why;

typedef struct {
    const char *code;
    PolicyVerdict verdict; /* by default; POLICY_ALLOW when it matters only under a requirement */
    const char *meaning;
} WhyDefinition;

extern const WhyDefinition why_definitions[WHY_COUNT];
