/* What an MCP server must at least have to be allowed without an allowance or a waiver, in terms
 * that the store indexes. One that has it may still be refused. */
#pragma once

#include "rules/policy/policy.h"

typedef struct {
    TierRisk worst_tier; /* RISK_NONE when no evidence is enough */
    double least_trust;  /* if it can be scored */
} PolicyMinimum;

PolicyMinimum policy_minimum_for_servers(const Policy *policy);
