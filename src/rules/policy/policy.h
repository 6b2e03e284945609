/* What a team or an operator requires beyond the defaults, and what they waive. */
#pragma once

#include "record/finding.h"
#include "record/state.h"
#include "record/waiver.h"

#define POLICY_REVIEW_BELOW_TRUST 40
#define POLICY_REVIEW_AFTER_DAYS 30

/* The tiers from best to worst, which is not the order in which the register tries them. */
typedef enum {
    RISK_NONE, /* there is no tier */
    RISK_CLEAR,
    RISK_CAUTION,
    RISK_RISKY,
    RISK_NOT_SCANNED,
    RISK_DANGEROUS,
} TierRisk;
extern const char *const tier_risk_names[RISK_DANGEROUS + 1];
TierRisk tier_risk_parse(const char *name);

/* Below every severity: a limit that accepts no finding at all. */
#define SEVERITY_NONE (-1)

typedef enum {
    DEMAND_TRUST,               /* the lowest score */
    DEMAND_GRADE,               /* the worst position in `grades` */
    DEMAND_STATES,              /* a bit for each State that is accepted */
    DEMAND_VERIFICATION,        /* the worst VerificationStatus */
    DEMAND_TIER,                /* the worst TierRisk */
    DEMAND_AGE,                 /* the most seconds since the newest evidence */
    DEMAND_FINDING,             /* the gravest Severity */
    DEMAND_ADVISORY,            /* the same */
    DEMAND_DEPENDENCY_ADVISORY, /* the same */
    DEMAND_ALLOWED,             /* 1 when only what a decision allows may be used */
    DEMAND_COUNT,
} DemandId;

/* One that is set replaces the default rule on its subject, and to miss it means `deny`. */
typedef struct {
    gboolean is_set;
    double limit;
} Demand;

typedef enum {
    SCOPE_ALL,
    SCOPE_AGENT,
    SCOPE_MCP,
    SCOPE_SKILL,
    SCOPE_COUNT,
} PolicyScope;

typedef struct {
    struct DecisionBook *decisions; /* the registry's; NULL in a project's policy */
    Demand demands[SCOPE_COUNT][DEMAND_COUNT];
    GPtrArray *waivers;    /* of Waiver * */
    GString *requirements; /* the lines that set `demands`, to be passed on to a gate */
    /* For the gate. */
    GPtrArray *excluded; /* patterns of paths */
    gboolean pins_prose;
} Policy;

/* The defaults alone. The caller frees. */
Policy *policy_new(void);
void policy_free(Policy *policy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Policy, policy_free)

gboolean policy_departs_from_defaults(const Policy *policy);

/* SCOPE_ALL for NULL and for a kind that does not exist. */
PolicyScope policy_scope_of(const char *kind);

/* The kind's own demand, or else the general one. */
Demand policy_demand(const Policy *policy, const char *kind, DemandId id);
