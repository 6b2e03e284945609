/* Public entries by their position, without reading their documents. */
#pragma once

#include "store/store.h"

typedef void (*ChangeVisitor)(const char *id, Instant changed_at, gpointer data);

/* Visits at most `count` public entries, oldest first, after passing over `skip` of them. */
MUST_CHECK gboolean public_entries_each_change(Store *store, gint64 skip, gint64 count,
                                               ChangeVisitor visit, gpointer data, GError **error);
