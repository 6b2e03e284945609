/* OpenSSF Scorecard's result, from its own API or from deps.dev:
 *
 *     {score, date, checks: [{name, score, reason}]}
 *
 * An inconclusive score, which the sources write as -1, is null. */
#pragma once

#include "base/json.h"

#define OPENSSF_MAX_SCORE 10.0

/* NULL for a body of another shape. The caller unrefs. */
json_t *openssf_result(const json_t *body);
