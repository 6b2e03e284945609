/* Disputes. Writing needs a write transaction. DISPUTE is {number, id, opened_at, topic, message,
 * evidence_url, contact, status, settled_at, settled_by, answer}, which the caller unrefs. */
#pragma once

#include "base/digest.h"
#include "store/store.h"

#define DISPUTE_OPEN "open"
#define DISPUTE_UPHELD "upheld"
#define DISPUTE_DECLINED "declined"

/* `fields` is {topic, message, evidence_url, contact}. */
MUST_CHECK gboolean dispute_store_add(Store *store, const char *entry_id, const json_t *fields,
                                      const Digest *receipt, Instant now, GError **error);

/* `*dispute` is NULL when there is none. */
MUST_CHECK gboolean dispute_store_get(Store *store, gint64 number, json_t **dispute,
                                      GError **error);
MUST_CHECK gboolean dispute_store_find(Store *store, const Digest *receipt, json_t **dispute,
                                       GError **error);

/* Those with numbers above `after`, oldest first. */
MUST_CHECK json_t *dispute_store_page(Store *store, gboolean include_settled, gint64 after,
                                      int limit, GError **error);

/* An entry's latest, newest first. */
MUST_CHECK json_t *dispute_store_of_entry(Store *store, const char *entry_id, int limit,
                                          GError **error);

/* Of one entry, or of all when `entry_id` is NULL. */
MUST_CHECK gboolean dispute_store_count_open(Store *store, const char *entry_id, gint64 *count,
                                             GError **error);

MUST_CHECK gboolean dispute_store_settle(Store *store, gint64 number, const char *status,
                                         const char *operator_name, const char *answer, Instant now,
                                         GError **error);
