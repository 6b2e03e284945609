/* Today's visits, and the counts that are not yet in the record. Days are counted from 1970. */
#pragma once

#include "store/store.h"

/* The day's salt, which is `fresh` if it had none. Forgets the salts and visits of earlier days.
 * The caller frees. */
MUST_CHECK char *usage_store_salt(Store *store, gint64 day, const char *fresh, GError **error);

typedef struct {
    gint64 day;
    gint64 visitor;
    const char *entry_id;
    const char *action;
} SkillVisit;

/* Counts a visit unless it is a repeat, or the visitor already has `most` that day. */
MUST_CHECK gboolean usage_store_count(Store *store, const SkillVisit *visit, int most,
                                      gboolean *counted, GError **error);

/* {ID: [{day: "2026-05-03", ACTION: count}]}. The caller unrefs. */
MUST_CHECK json_t *usage_store_waiting(Store *store, GError **error);

/* Empties the waiting counts, and forgets the salts and visits from before `today`. */
MUST_CHECK gboolean usage_store_clear(Store *store, gint64 today, GError **error);
