/* What an operator needs to see before allowing or blocking something. The caller unrefs each
 * result. */
#pragma once

#include "app/app.h"

/* {target, id, verdict, reasons, covers, accepts, seen, tools, rating, changes, decisions,
 * projects, machines}. `covers` and `accepts` say what an allowance would; `seen` is for its form
 * to repeat; `changes` is how the tools differ from those last allowed. `inspection` may be NULL.
 */
MUST_CHECK json_t *assessment_of(App *app, const char *target, const json_t *inspection,
                                 GError **error);

/* [{number, name, allowed, difference}] for each allowance that no longer covers what would run.
 * `name` is the target to decide on. */
MUST_CHECK json_t *allowances_outdated(App *app, GError **error);

/* These add what templates need, to a decision's JSON, to an assessment, which may be NULL, and to
 * anything with a verdict and the code of its reason. */
void decision_dress(json_t *decision);
void assessment_dress(json_t *assessment);
void verdict_dress(json_t *judged, const char *code);
