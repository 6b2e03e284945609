#include "rules/policy/policy.h"

#include "base/text.h"
#include "rules/company/decision.h"

const char *const tier_risk_names[RISK_DANGEROUS + 1] = {"",      "clear",       "caution",
                                                         "risky", "not_scanned", "dangerous"};

TierRisk tier_risk_parse(const char *name)
{
    int position = text_position(name, tier_risk_names, G_N_ELEMENTS(tier_risk_names));
    return position < 0 ? RISK_NONE : (TierRisk)position;
}

Policy *policy_new(void)
{
    Policy *policy = g_new0(Policy, 1);
    policy->waivers = waivers_new();
    policy->requirements = g_string_new(NULL);
    policy->excluded = g_ptr_array_new_with_free_func(g_free);
    return policy;
}

void policy_free(Policy *policy)
{
    if (!policy)
        return;
    g_ptr_array_unref(policy->waivers);
    g_string_free(policy->requirements, TRUE);
    g_ptr_array_unref(policy->excluded);
    decision_book_unref(policy->decisions);
    g_free(policy);
}

gboolean policy_departs_from_defaults(const Policy *policy)
{
    return policy->requirements->len > 0 || policy->waivers->len > 0 || policy->pins_prose;
}

PolicyScope policy_scope_of(const char *kind)
{
    static const char *const kinds[] = {KIND_AGENT, KIND_MCP, KIND_SKILL};
    int position = text_position(kind, kinds, G_N_ELEMENTS(kinds));
    return position < 0 ? SCOPE_ALL : (PolicyScope)(SCOPE_AGENT + position);
}

Demand policy_demand(const Policy *policy, const char *kind, DemandId id)
{
    Demand own = policy->demands[policy_scope_of(kind)][id];
    return own.is_set ? own : policy->demands[SCOPE_ALL][id];
}
