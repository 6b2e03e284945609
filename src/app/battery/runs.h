/* The battery's runs in the record. */
#pragma once

#include "app/app.h"

/* Has a worker run the battery on an entry soon, whenever it last ran. */
MUST_CHECK gboolean battery_request_run(App *app, const char *id, GError **error);

/* Appends a run, in the caller's write transaction. Gives the entry as it then is, which the caller
 * frees. */
MUST_CHECK Entry *battery_save_run(App *app, const char *id, json_t *run, GError **error);

/* {runs: [...], next_cursor}, newest first, each with its `row`. The caller unrefs. */
MUST_CHECK json_t *battery_runs(App *app, const Entry *entry, const char *cursor, int limit,
                                GError **error);

/* Statuses and pass rates over public entries: the body of /v1/stats. The caller unrefs. */
MUST_CHECK json_t *battery_stats(App *app, GError **error);
