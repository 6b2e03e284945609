/* What a skill's findings take from its heat. */
#pragma once

#include "record/finding.h"

#define RISK_MAX_DEDUCTION 30

int risk_points(Severity severity);

/* Each rule counts once, at its gravest finding. */
int risk_deduction(const GPtrArray *findings);

/* {deduction, maximum, rules: [{rule, severity, points, findings}]}, gravest first; `findings` is
 * a count. The caller unrefs. */
json_t *risk_explain(const GPtrArray *findings);
