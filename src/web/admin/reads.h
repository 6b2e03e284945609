/* What the console's pages and the scripts' routes both read. The caller unrefs each result. */
#pragma once

#include "web/route.h"

MUST_CHECK json_t *read_queues(Request *request, GError **error);
MUST_CHECK json_t *read_queue(Request *request, GError **error);
MUST_CHECK json_t *read_entries(Request *request, GError **error);
MUST_CHECK json_t *read_entry(Request *request, GError **error);
MUST_CHECK json_t *read_status(Request *request, GError **error);
MUST_CHECK json_t *read_policy(Request *request, GError **error);
MUST_CHECK json_t *read_log(Request *request, GError **error);
