/* The history of entries' scores, derived from the record. A point is dated by its evidence. */
#pragma once

#include "base/json.h"
#include "store/store.h"

enum {
    MOVE_DAYS = 30,
    LONGEST_MOVE_DAYS = 45, /* so that evidence which comes monthly can still be compared */
};

/* [{row, at, trust, ceiling, health, has_other_signals}], oldest first: the latest `limit` changes.
 * The last is true where the set of known signals changed. It is empty for an entry that is not
 * measured. The caller unrefs. */
MUST_CHECK json_t *score_series(Store *store, const char *entry_id, int limit, GError **error);

typedef struct {
    gboolean falling; /* else rising */
    const char *kind; /* NULL for all */
    Instant now;
    int limit;
} MoveQuery;

/* [{id, change, since}] of the public entries whose trust moved most, and last did so within
 * MOVE_DAYS. A move is measured over the MOVE_DAYS before that, between points with the same
 * signals known, so that evidence which merely arrived is no rise. A score that was last seen more
 * than LONGEST_MOVE_DAYS earlier is not compared. The caller unrefs. */
MUST_CHECK json_t *score_moves(Store *store, const MoveQuery *query, GError **error);
