/* The two queues of things to allow or block. Each item has an `assessment`. */
#pragma once

#include "view/admin/queues.h"

MUST_CHECK gboolean requests_count(App *app, const Queue *queue, gint64 *count, GError **error);
MUST_CHECK json_t *requests_page(App *app, const Queue *queue, const char *cursor, int limit,
                                 GError **error);

MUST_CHECK gboolean outdated_count(App *app, const Queue *queue, gint64 *count, GError **error);
MUST_CHECK json_t *outdated_page(App *app, const Queue *queue, const char *cursor, int limit,
                                 GError **error);
