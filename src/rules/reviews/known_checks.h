/* Items of a scorecard's checklist that Assay makes itself. Each names its `source`. The caller
 * unrefs each result. */
#pragma once

#include "base/json.h"

/* {id, pass, required, tested_at}. `pass` may be NULL, for a check that could not be made. */
json_t *check_new(const char *id, const json_t *pass, gboolean required, Instant tested_at);

/* What a run of the verification battery already shows. `run` may be NULL. */
json_t *checks_from_battery(const json_t *run);

/* One for each of the results that behavioral_metrics_of() takes. */
json_t *checks_from_tasks(const json_t *results, Instant tested_at);
