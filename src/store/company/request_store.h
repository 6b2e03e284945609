/* Requests to use something. Writing needs a write transaction. REQUEST is {number, opened_at,
 * target, reason, requester, inspected_at, inspection, status, settled_at, settled_by, answer},
 * which the caller unrefs; one that does not exist is NULL. */
#pragma once

#include "base/digest.h"
#include "store/store.h"

#define REQUEST_OPEN "open"
#define REQUEST_ALLOWED "allowed"
#define REQUEST_DECLINED "declined"

/* `fields` is {target, reason, requester}. */
MUST_CHECK gboolean request_store_add(Store *store, const json_t *fields, const Digest *receipt,
                                      Instant now, GError **error);

MUST_CHECK gboolean request_store_get(Store *store, gint64 number, json_t **request,
                                      GError **error);
MUST_CHECK gboolean request_store_find(Store *store, const Digest *receipt, json_t **request,
                                       GError **error);

/* Those with numbers above `after`, oldest first, without their inspections. */
MUST_CHECK json_t *request_store_page(Store *store, gboolean include_settled, gint64 after,
                                      int limit, GError **error);

MUST_CHECK gboolean request_store_count_open(Store *store, gint64 *count, GError **error);

/* `inspection` is NULL when there was nothing to inspect. */
MUST_CHECK gboolean request_store_inspected(Store *store, gint64 number, const json_t *inspection,
                                            Instant now, GError **error);

/* It also forgets the inspection. */
MUST_CHECK gboolean request_store_settle(Store *store, gint64 number, const char *status,
                                         const char *operator_name, const char *answer, Instant now,
                                         GError **error);
