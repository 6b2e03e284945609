/* Replies that are kept to be sent again, within a bound on memory. Threads may share it. */
#pragma once

#include "base/keyed_hash.h"
#include "view/locale.h"
#include "web/serving/change_watch.h"
#include "web/serving/prepared_reply.h"

typedef struct ReplyCache ReplyCache;

typedef struct {
    Hash resource; /* the path, the query and the language */
    gboolean accepts_gzip;
} CacheKey;

/* `watch` must outlive it. */
ReplyCache *reply_cache_new(const ChangeWatch *watch, size_t bytes);
void reply_cache_free(ReplyCache *cache);

CacheKey reply_cache_key(const ReplyCache *cache, const char *target, Locale locale,
                         gboolean accepts_gzip);

/* NULL unless it holds a reply that is true for a request of that moment. The caller unrefs. */
PreparedReply *reply_cache_get(ReplyCache *cache, const CacheKey *key, Moment asked);

/* Keeps the reply, of which `prepared` was made, unless it is an error or is meant for one client.
 */
void reply_cache_offer(ReplyCache *cache, const CacheKey *key, const Reply *reply,
                       PreparedReply *prepared, const Validity *validity);

/* Waits until no other thread is making this reply, so that a crowd costs the work of one. */
void reply_cache_claim(ReplyCache *cache, const CacheKey *key);
void reply_cache_release(ReplyCache *cache, const CacheKey *key);
