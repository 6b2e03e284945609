/* The query parameters of lists of entries. */
#pragma once

#include "store/entry_query.h"
#include "web/route.h"

/* Reads q, kind, category, state, sort and cursor, which `query` borrows. It never includes private
 * entries. */
MUST_CHECK gboolean entry_filters_read(const Request *request, EntryQuery *query, GError **error);
