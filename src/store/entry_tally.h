/* Counts of entries, kept so that no request has to count. A transaction's changes are added up in
 * memory first, since PostgreSQL slows with each update of one row in one transaction. */
#pragma once

#include "store/entry_listing.h"
#include "store/store.h"

MUST_CHECK gboolean entry_tally_change(Store *store, const EntryListing *listing, gint64 change,
                                       GError **error);

/* Writes what is waiting: before the tables are read, and as any transaction begins or commits. */
MUST_CHECK gboolean entry_tally_flush(Store *store, GError **error);

MUST_CHECK gboolean entry_tally_clear(Store *store, GError **error);
