#include "rules/gate/two_policies.h"

#include "base/text.h"

/* Borrows the project's waivers. */
static Policy with_defaults_from(const Policy *projects, const Policy *operators)
{
    static const char *const kinds[SCOPE_COUNT] = {NULL, KIND_AGENT, KIND_MCP, KIND_SKILL};
    Policy both = *projects;
    for (int scope = 0; operators && scope < SCOPE_COUNT; scope++)
        for (int id = 0; id < DEMAND_COUNT; id++)
            if (!policy_demand(projects, kinds[scope], (DemandId)id).is_set)
                both.demands[scope][id] = policy_demand(operators, kinds[scope], (DemandId)id);
    return both;
}

static const Reason *find_alike(const GArray *reasons, const Reason *like)
{
    for (guint i = 0; reasons && i < reasons->len; i++) {
        const Reason *reason = &g_array_index(reasons, Reason, i);
        if (reason->why == like->why && text_equal(reason->about, like->about))
            return reason;
    }
    return NULL;
}

static gboolean binds(const Reason *reason)
{
    return reason->verdict == POLICY_DENY || reason->is_undecided;
}

static gboolean has_acceptance(const Ruling *ruling)
{
    for (guint i = 0; i < ruling->reasons->len; i++)
        if (g_array_index(ruling->reasons, Reason, i).acceptance)
            return TRUE;
    return FALSE;
}

GArray *reasons_under_both(const Policy *projects, const Policy *operators,
                           const PolicySubject *subject, const char *const *operators_names,
                           Instant now)
{
    PolicySubject as_listed = *subject;
    as_listed.names = operators_names;
    Policy both = with_defaults_from(projects, operators);
    g_autoptr(Ruling) own = policy_rule(&both, subject, now);
    g_autoptr(Ruling) above = operators ? policy_rule(operators, &as_listed, now) : NULL;
    Policy undecided = *projects;
    undecided.decisions = NULL;
    g_autoptr(Ruling) alone =
        operators || has_acceptance(own) ? policy_rule(&undecided, subject, now) : NULL;
    GArray *reasons = reasons_new();
    for (guint i = 0; above && i < above->reasons->len; i++)
        if (binds(&g_array_index(above->reasons, Reason, i)))
            reasons_add_copy(reasons, &g_array_index(above->reasons, Reason, i))->is_operators =
                TRUE;
    for (guint i = 0; i < own->reasons->len; i++) {
        const Reason *reason = &g_array_index(own->reasons, Reason, i);
        const Reason *theirs = above ? find_alike(above->reasons, reason) : NULL;
        const Reason *ours = alone ? find_alike(alone->reasons, reason) : NULL;
        /* No waiver or allowance of the operator's lifts what the project requires for itself. */
        gboolean is_own_demand = ours && ours->is_required;
        if (is_own_demand && reason->acceptance)
            reasons_add_copy(reasons, ours);
        else if (theirs && theirs->waiver && !is_own_demand)
            reasons_add_copy(reasons, theirs)->is_operators = TRUE;
        else if (!theirs || !binds(theirs) || reason->verdict > theirs->verdict)
            reasons_add_copy(reasons, reason);
    }
    return reasons;
}
