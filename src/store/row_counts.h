/* PostgreSQL takes a page of zeros for an empty one, so triggers keep a count of the rows that
 * could vanish unnoticed. On SQLite these do nothing. */
#pragma once

#include "store/store.h"

/* A table that differs from its count is STORE_DAMAGE. */
MUST_CHECK gboolean row_counts_check(Store *store, GError **error);

/* Counts the rows that have no count, as after a restore. It hides no loss. */
MUST_CHECK gboolean row_counts_complete(Store *store, GError **error);

/* Adds up each table's changes, which otherwise pile up. */
MUST_CHECK gboolean row_counts_compact(Store *store, GError **error);
