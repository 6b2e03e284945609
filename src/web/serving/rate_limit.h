/* Counts each client's requests in the present minute. Threads may share it. */
#pragma once

#include "base/address.h"

typedef struct ClientCounts ClientCounts;

/* 0 allows everything. */
ClientCounts *client_counts_new(gint64 per_minute);
void client_counts_free(ClientCounts *limit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClientCounts, client_counts_free)

/* Counts one request. Gives 0 when it may go ahead, or else the seconds to wait. An IPv6 client is
 * counted by its /64, all of which one subscriber holds. */
gint64 client_counts_take(ClientCounts *limit, Address client, Instant now);
