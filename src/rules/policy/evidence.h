/* What a registry knows of one thing, as far as a policy judges it. */
#pragma once

#include "record/advisory.h"
#include "rules/battery/verification.h"
#include "rules/policy/policy.h"

typedef enum {
    PRESENCE_NONE,
    PRESENCE_DISOWNED, /* there is no entry because the package is not its claimant's own */
    PRESENCE_PUBLIC,
    /* Nothing more is told of these two. */
    PRESENCE_DELISTED,
    PRESENCE_HIDDEN_DENIED,
} Presence;

/* A scan's finding, or an advisory. */
typedef struct {
    gboolean is_rated;
    Severity severity;
    char *name; /* the scan rule or the advisory's id; NULL when it is not given */
    gboolean is_malware, is_in_dependency;
} Concern;

/* Of the release that was asked about. */
typedef enum {
    STANDING_BY_NAME, /* none was */
    STANDING_CHECKED,
    STANDING_UNCHECKED,
    STANDING_MISSING,
} ReleaseStanding;

typedef struct {
    Presence presence;
    char *id, *kind;
    GArray *asked, *names; /* of Naming: the target's, if it is known, and the entry's */
    char *sure_name;       /* see evidence_sure_name(); may be NULL */
    State state;
    gboolean is_lookalike, is_flatline;
    Instant observed_at; /* of the newest evidence, or INSTANT_UNKNOWN */

    gboolean has_signals, is_scored;
    double trust;
    int grade; /* a position in `grades` */

    gboolean has_battery_run;
    VerificationStatus verification;

    TierRisk tier;
    gboolean tool_list_is_old;
    char *tools_digest;
    gboolean tools_are_from_source; /* and so not as a running server lists them */

    gboolean is_scanned;
    GArray *findings; /* of Concern */

    gboolean has_package, advisories_are_known;
    GArray *advisories; /* of Concern */

    Package *package; /* that was asked about, with the version meant if that is known; or NULL */
    ReleaseStanding standing;
    gboolean is_yanked;
    GArray *releases;          /* of SeenRelease */
    gboolean is_just_resolved; /* `package` is what its own registry gives at this moment */
    gboolean will_run;         /* the question is about a launch, and not about a name */
} Evidence;

/* With nothing known but that. The caller frees this and the next. */
Evidence *evidence_new(Presence presence);

/* From an ENTRY, from what evidence_withheld_entry() gave, or from NULL for no entry. */
Evidence *evidence_read(const json_t *entry);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

/* Adds a list of Advisory that the caller has gathered itself. */
void evidence_add_advisories(Evidence *evidence, const GPtrArray *advisories);

/* What stands for the ENTRY of something delisted, or hidden and denied, or with no entry at all.
 * The caller unrefs. */
json_t *evidence_withheld_entry(Presence presence);

/* The name of an ENTRY that a waiver may use: the one that the MCP registry proves, or that the
 * operator's roster gives. NULL when its publisher chose it, as any other could. Borrowed. */
const char *evidence_sure_name(const json_t *entry);
