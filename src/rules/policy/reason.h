/* Verdicts, and the codes that explain them. */
#pragma once

#include "rules/policy/policy.h"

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
    WHY_BLOCKED,
    WHY_VERSION_BLOCKED,
    WHY_ALLOWED,
    WHY_ALLOWANCE_OUTDATED,
    WHY_NOT_ALLOWED,
    WHY_NO_ENTRY,
    WHY_PACKAGE_NOT_ITS_OWN,
    WHY_DELISTED,
    WHY_DENIED_WHILE_HIDDEN,
    WHY_TIER_DANGEROUS,
    WHY_FINDING_CRITICAL,
    WHY_MALWARE,
    WHY_DEPENDENCY_MALWARE,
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
    WHY_VERSION_MISSING,
    WHY_VERSION_YANKED,
    WHY_VERSION_UNCHECKED,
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
    WHY_DEPENDENCY_ADVISORY,
    WHY_ADVISORIES_UNKNOWN,
    WHY_WAIVER_EXPIRED,
    /* Only the gate gives the rest. */
    WHY_NOT_APPROVED,
    WHY_CHANGED,
    WHY_NOT_ACCEPTED,
    WHY_NAMESAKE_DENIED,
    WHY_UNCHECKED,
    WHY_UNREADABLE,
    WHY_REGISTRY_UNAVAILABLE,
    WHY_VERSION_NOT_FIXED,
    WHY_COUNT,
} Why;
#define WHY_FIRST_OF_GATE WHY_NOT_APPROVED

typedef struct {
    const char *code;
    PolicyVerdict verdict; /* by default; POLICY_ALLOW when it matters only under a requirement */
    const char *meaning;
} WhyDefinition;

extern const WhyDefinition why_definitions[WHY_COUNT];

/* Who took an adverse reason on, and why. */
typedef struct {
    char *by, *reason;
} Acceptance;

typedef struct {
    Why why;
    PolicyVerdict verdict; /* POLICY_ALLOW once it is waived, approved or accepted */
    char *about;           /* a scan rule or an advisory's id, or NULL */
    char *message;
    json_t *parts;         /* its code and values, as in base/message.h, where it has some */
    char *target;          /* the package or address that it concerns, if not the thing itself */
    gboolean is_required;  /* by the policy file, as against by default */
    gboolean is_undecided; /* a requirement could not be checked */
    gboolean is_approved;  /* a pin settles it */
    gboolean is_operators; /* the registry's own policy gives it, so no project can lift it */
    const Waiver *waiver;  /* borrowed */
    const Acceptance *acceptance;    /* borrowed */
    const struct Decision *decision; /* that gives it; borrowed */
} Reason;

/* An empty array of Reason, which owns their texts. The caller unrefs. */
GArray *reasons_new(void);

/* Its message is `message`, or else the code's meaning. Borrowed until the next is added. */
Reason *reasons_add(GArray *reasons, Why why, PolicyVerdict verdict, const char *message);
/* Its message is the code's meaning and then `detail`, a message which it takes, if there is one.
 */
Reason *reasons_add_detailed(GArray *reasons, Why why, PolicyVerdict verdict, json_t *detail);
Reason *reasons_add_copy(GArray *reasons, const Reason *reason);

/* Gravest first, and otherwise in the order in which they were added. */
void reasons_sort(GArray *reasons);
PolicyVerdict reasons_verdict(const GArray *reasons);

/* [{code, verdict, message}], with `about`, `required`, `undecided`, `approved`, `operator`,
 * `accepted` and `waiver` where they apply. A waiver's owner and reason are its author's own notes.
 * The caller unrefs. */
json_t *reasons_json(const GArray *reasons, gboolean shows_waiver_notes);
