/* The receivers of alerts. */
#pragma once

#include "store/store.h"

/* `filter` is {entries: [ID], events: [KIND]}, and `sent` a cursor of event_store_after(). */
MUST_CHECK gboolean webhook_put(Store *store, const char *url, const char *secret,
                                const json_t *filter, const char *sent, gint64 *id, GError **error);

/* [{id, url, secret, entries, events, sent}]. The caller unrefs. */
MUST_CHECK json_t *webhooks_list(Store *store, GError **error);

MUST_CHECK gboolean webhook_mark_sent(Store *store, gint64 id, const char *sent, GError **error);
MUST_CHECK gboolean webhook_remove(Store *store, gint64 id, GError **error);
