#include "rules/policy/minimum.h"

PolicyMinimum policy_minimum_for_servers(const Policy *policy)
{
    if (policy_demand(policy, KIND_MCP, DEMAND_ALLOWED).limit > 0)
        return (PolicyMinimum){RISK_NONE};
    Demand tier = policy_demand(policy, KIND_MCP, DEMAND_TIER);
    Demand trust = policy_demand(policy, KIND_MCP, DEMAND_TRUST);
    return (PolicyMinimum){tier.is_set ? (TierRisk)tier.limit : RISK_CAUTION,
                           trust.is_set ? trust.limit : POLICY_REVIEW_BELOW_TRUST};
}
