/* Running the battery now. */
#pragma once

#include "app/app.h"
#include "rules/battery/checks.h"

/* Hears of each run once it is safe, in the order in which they end. `report` is borrowed: the run
 * with the entry's `id` and its new `status`. */
typedef void (*RunListener)(json_t *report, gpointer data);

typedef struct {
    gint64 outcomes[RUN_OUTCOME_COUNT];
    gint64 own_faults; /* aborted runs that were Assay's doing, or due to being offline */
} VerifyTotals;

/* Runs and records it for the NULL-ended `references`, or for every entry that is checked by
 * schedule if there are none. Nothing is run if one is unknown. */
MUST_CHECK gboolean verify_entries(App *app, const char *const *references, RunListener listener,
                                   gpointer data, VerifyTotals *totals, GError **error);

/* The same for the listings in a file, with no store. The status is the one that a first run would
 * give. */
MUST_CHECK gboolean verify_file(App *app, const char *path, RunListener listener, gpointer data,
                                VerifyTotals *totals, GError **error);
