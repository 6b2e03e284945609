/* The one policy rule, which `lookup`, the gate and the filtered registry API share. Each check
 * can only make the verdict worse, so no amount of popularity outweighs a finding. */
#pragma once

#include "rules/policy/evidence.h"
#include "rules/policy/reason.h"

/* What is judged. Everything is borrowed, and any member may be left at zero. */
typedef struct {
    const Evidence *evidence; /* the registry's; NULL when no entry matches */
    const char *kind;         /* the entry's, when NULL */
    const char *const *names; /* NULL-ended; a waiver may name these as well as the entry's id */
    gboolean is_package;      /* advisories could affect it, though there may be no entry */
    gboolean is_unlisted;     /* of a kind that no registry lists, so that only its scan counts */

    /* What the caller has just seen for itself, which counts beside what the entry says. */
    const GPtrArray *findings; /* of Finding; NULL when it made no scan. Waived ones are skipped */
    gboolean scan_is_incomplete;
    gboolean is_partly_scanned; /* the findings are of its command, and not of its tools */
    TierRisk tier;              /* of the tool list */
    const char *digest;         /* of that list, or of a skill */
} PolicySubject;

typedef struct {
    PolicyVerdict verdict;
    /* Something that the policy file requires could not be checked for lack of evidence. The
     * verdict is then never `allow`, and an approval must not settle it; only a waiver does. */
    gboolean is_undecided;
    GArray *reasons;     /* of Reason, gravest first. No message holds a publisher's text */
    Instant observed_at; /* of the entry's newest evidence, or INSTANT_UNKNOWN */
    Instant holds_until; /* when time alone could first change its JSON; G_MAXINT64 for never */
    /* The decision that holds for all of it, if any. The policy owns it. */
    const struct Decision *allowance, *block;
} Ruling;

/* The ruling borrows the policy's waivers. The caller frees. */
Ruling *policy_rule(const Policy *policy, const PolicySubject *subject, Instant now);
void ruling_free(Ruling *ruling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ruling, ruling_free)

/* {verdict, reasons, undecided, evidence: {observed_at, age_days}}, as the public may see it. The
 * caller unrefs. */
json_t *ruling_json(const Ruling *ruling, Instant now);
