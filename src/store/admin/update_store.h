/* Publishers' updates that wait for review, at most one for each entry. Writing needs a write
 * transaction. UPDATE is {number, id, submitted_at, changes}, which the caller unrefs. */
#pragma once

#include "store/store.h"

/* Replaces the entry's update with one that has a new number, or with none if `changes` is empty.
 */
MUST_CHECK gboolean update_store_put(Store *store, const char *entry_id, const json_t *changes,
                                     Instant now, GError **error);

/* `*update` is NULL when there is none. */
MUST_CHECK gboolean update_store_get(Store *store, gint64 number, json_t **update, GError **error);
MUST_CHECK gboolean update_store_of_entry(Store *store, const char *entry_id, json_t **update,
                                          GError **error);

/* Those of public entries, with numbers above `after`, oldest first. */
MUST_CHECK json_t *update_store_page(Store *store, gint64 after, int limit, GError **error);
MUST_CHECK gboolean update_store_count(Store *store, gint64 *count, GError **error);

/* Why the entry's latest settled update was declined; a NULL reason forgets that. `*refusal` is
 * {declined_at, reason}, or NULL. */
MUST_CHECK gboolean update_store_put_refusal(Store *store, const char *entry_id, const char *reason,
                                             Instant now, GError **error);
MUST_CHECK gboolean update_store_get_refusal(Store *store, const char *entry_id, json_t **refusal,
                                             GError **error);
