/* Keeps the cost of an entry level when one transaction adds very many to SQLite. Each goes to a
 * random place in several indexes, and once those outgrow the cache every entry costs several
 * reads and writes. So the cache grows, and the indexes that only lists use are made afresh at the
 * end. Readers see none of this, and a rollback undoes it. */
#pragma once

#include "store/store.h"

MUST_CHECK gboolean entry_bulk_note_added(Store *store, GError **error);

/* Called as the outermost transaction ends. */
MUST_CHECK gboolean entry_bulk_finish(Store *store, gboolean commits, GError **error);
