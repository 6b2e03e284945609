/* A projection keeps tables that are derived from the record, in the same transaction. */
#pragma once

#include "record/entry.h"
#include "record/row.h"
#include "store/store.h"

typedef struct {
    /* NULL-ended. Each has an indexed column `entry` with the entry's id, by which its rows are
     * deleted before they are derived again, after a retraction or by `assay rebuild`. */
    const char *const *tables;

    /* Called for every row that is not retracted, once the entry has taken it. `events` is what
     * that caused, or NULL for a row from before the entry's summary (rules/summary.h). */
    gboolean (*update)(Store *store, const Entry *entry, const Row *row, const json_t *events,
                       GError **error);
    /* Optional. Retention has put a summary in the place of the `Row *` in `removed`. Leaves the
     * tables as deriving them again would. `entry` is as it stood at the summary. */
    gboolean (*forget)(Store *store, const Entry *entry, const GPtrArray *removed,
                       const Row *summary, GError **error);
    /* Its rows tell the past in the words and scores of the version that wrote them, so the audit
     * does not expect to derive the same ones. */
    gboolean tells_history;
    /* Optional. The end of a replay, until which `update` may put off what only the last row
     * decides. */
    gboolean (*end_replay)(Store *store, const Entry *entry, GError **error);
} Projection;

extern const Projection *const projections[];

MUST_CHECK gboolean projections_update(Store *store, const Entry *entry, const Row *row,
                                       const json_t *events, GError **error);
MUST_CHECK gboolean projections_update_but_history(Store *store, const Entry *entry, const Row *row,
                                                   const json_t *events, GError **error);

/* Around the updates for all of one entry's rows, when nothing else reads its tables between. */
void projections_begin_replay(Store *store);
MUST_CHECK gboolean projections_end_replay(Store *store, const Entry *entry, GError **error);

MUST_CHECK gboolean projections_forget(Store *store, const Entry *entry, const GPtrArray *removed,
                                       const Row *summary, GError **error);

/* For one entry, or for all when `entry_id` is NULL. */
MUST_CHECK gboolean projections_clear(Store *store, const char *entry_id, GError **error);
