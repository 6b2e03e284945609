/* What changed in public entries, as JSON Feed 1.1 and as Atom. */
#pragma once

#include "app/app.h"

typedef struct {
    const Entry *entry; /* NULL for the whole registry */
    const char *kind;   /* of event; NULL for all */
    const char *cursor;
} FeedQuery;

/* The caller frees each result. */
MUST_CHECK json_t *event_feed_json(App *app, const FeedQuery *query, GError **error);
MUST_CHECK char *event_feed_atom(App *app, const FeedQuery *query, GError **error);
