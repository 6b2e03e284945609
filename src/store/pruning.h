/* What retention deletes. Each deletion needs a write transaction, between pruning_allow() and
 * pruning_forbid(); at any other time the database refuses it. */
#pragma once

#include "record/entry.h"
#include "record/row.h"
#include "store/store.h"

MUST_CHECK gboolean pruning_allow(Store *store, GError **error);
MUST_CHECK gboolean pruning_forbid(Store *store, GError **error);

/* Takes the `Row *` in `removed` out of an entry's record, and puts `summary` in their place. */
MUST_CHECK gboolean prune_rows(Store *store, const Entry *entry, const GPtrArray *removed,
                               const Row *summary, GError **error);

/* Deletes some batch rows numbered from `*next` and below `before`, which no entry may still have.
 * Moves `*next` on. */
MUST_CHECK gboolean prune_batch_rows(Store *store, gint64 *next, gint64 before, GError **error);

/* Deletes the entry's documents that no publication from `first` on needs. */
MUST_CHECK gboolean prune_documents(Store *store, const char *entry_id, gint64 first, gint64 *count,
                                    GError **error);

/* Deletes the rankings before publication `first`, but never the newest. */
MUST_CHECK gboolean prune_rankings(Store *store, gint64 first, gint64 *count, GError **error);
