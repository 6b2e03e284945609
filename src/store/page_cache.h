/* SQLite's cache of pages, of which each connection has its own. */
#pragma once

#include "store/store.h"

/* For one of many connections that mostly read. The system's own cache still serves it. */
MUST_CHECK gboolean page_cache_shrink(Store *store, GError **error);
