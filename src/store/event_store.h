/* What changed, as the rules reported it while they took each row. */
#pragma once

#include "store/store.h"

typedef struct {
    const char *entry_id; /* NULL for all */
    const char *kind;     /* NULL for all */
    gboolean include_private;
    const char *cursor;
    int limit;
} EventQuery;

/* [{row, entry, at, cursor, kind, summary, ...}], newest first. `*next_cursor`, if asked for, is
 * NULL on the last page. The caller frees both. */
MUST_CHECK json_t *event_store_page(Store *store, const EventQuery *query, char **next_cursor,
                                    GError **error);

/* The next events after a cursor, oldest first, public or not. The caller unrefs. */
MUST_CHECK json_t *event_store_after(Store *store, const char *cursor, int limit, GError **error);

/* A cursor that stands just before the events of that row. The caller frees. */
char *event_cursor_before_row(gint64 number);
