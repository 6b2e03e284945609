/* What waits for an operator. The caller unrefs each result. */
#pragma once

#include "app/app.h"

typedef struct Queue Queue;

struct Queue {
    const char *name;
    const char *title;
    const char *summary;
    const char *when_empty;
    const char *item_template;
    gboolean (*count)(App *app, const Queue *queue, gint64 *count, GError **error);
    /* {items, next_cursor}; `cursor` may be NULL. */
    json_t *(*page)(App *app, const Queue *queue, const char *cursor, int limit, GError **error);
    State state; /* of a queue of entries */
};

extern const Queue queues[]; /* ended by {0} */

MUST_CHECK const Queue *queue_find(const char *name, GError **error);

/* [{name, title, summary, count}] */
MUST_CHECK json_t *queues_overview(App *app, GError **error);
