/* Counts each client's requests in the present minute. Threads may share it. */
#pragma once

#include "base/instant.h"

typedef struct RateLimit RateLimit;

/* 0 allows everything. */
RateLimit *rate_limit_new(gint64 per_minute);
void rate_limit_free(RateLimit *limit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RateLimit, rate_limit_free)

/* Counts one request. Gives 0 when it may go ahead, or else the seconds to wait. An IPv6 client is
 * counted by its /64, all of which one subscriber holds. */
gint64 rate_limit_take(RateLimit *limit, const char *address, Instant now);
