/* Lists of current reviews, and what has been gathered for drafts. */
#pragma once

#include "record/entry.h"
#include "store/store.h"

enum {
    REVIEW_QUEUE_DAYS = 14 /* how far ahead the operator's queue looks */
};

typedef struct {
    Instant now;
    gboolean include_private;
    gboolean by_due_date; /* else fresh before stale, then the highest score first */
    Instant due_by;       /* with `by_due_date`: only those due by then */
    gint64 offset;
    int limit;
} ReviewQuery;

/* One page of reviewed `Entry *`. The caller unrefs. */
MUST_CHECK GPtrArray *review_store_page(Store *store, const ReviewQuery *query, GError **error);

/* Of public entries. */
MUST_CHECK gboolean review_store_count_due(Store *store, Instant due_by, gint64 *count,
                                           GError **error);

/* [{slug, preferred_for_axis}]: public entries whose current review names this one; at most 200.
 * The caller unrefs. */
MUST_CHECK json_t *review_store_compared_from(Store *store, const char *entry_id, GError **error);

/* `*gathered` is NULL when the entry has no draft. The caller unrefs. */
MUST_CHECK gboolean draft_store_get(Store *store, const char *entry_id, json_t **gathered,
                                    GError **error);

/* NULL removes the draft. */
MUST_CHECK gboolean draft_store_put(Store *store, const char *entry_id, const json_t *gathered,
                                    GError **error);

/* The ids of the entries that have a draft, as a list. The caller unrefs. */
MUST_CHECK json_t *draft_store_list(Store *store, GError **error);
