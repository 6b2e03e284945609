/* It has two parts. One holds prepared replies, which cost nothing to send. The other holds,
 * packed, the small replies that last until their entries change, so that several times as many
 * fit. */
#include "web/serving/reply_cache.h"

#include "base/text.h"
#include "web/serving/lru.h"
#include "web/serving/packer.h"

#include <string.h>

enum {
    READY_SHARE = 5,   /* prepared replies get one part in so many of the memory */
    LARGEST_SHARE = 4, /* and no one of them more than this part of that */
    PREPARED_OVERHEAD_BYTES = 1800,
    PACKED_OVERHEAD_BYTES = 40, /* in the table and the allocator */
    MOST_BYTES_TO_PACK = 16 * 1024,
    /* A reply that is unpacked twice within so many is worth keeping ready. */
    HOT_WITHIN_UNPACKINGS = 4096,
};

typedef struct {
    LruItem item;
    Validity validity;
    PreparedReply *prepared;
} CachedReply;

typedef struct {
    LruItem item;
    Validity validity;
    const Route *route;
    guint32 last_unpacking;
    guint32 length;
    char bytes[];
} Packed;

struct ReplyCache {
    const ChangeWatch *watch;
    HashKey *hash_key;
    size_t largest;

    GMutex lock; /* over the rest */
    Lru *ready;
    Lru *packed;
    guint32 unpackings;
    GPtrArray *claims; /* of `const CacheKey *` */
    GCond claim_released;
};

static void drop_ready(gpointer data)
{
    CachedReply *ready = data;
    prepared_reply_unref(ready->prepared);
    g_free(ready);
}

ReplyCache *reply_cache_new(const ChangeWatch *watch, size_t bytes)
{
    ReplyCache *cache = g_new0(ReplyCache, 1);
    cache->watch = watch;
    cache->hash_key = hash_key_new();
    cache->largest = bytes / READY_SHARE / LARGEST_SHARE;
    cache->ready = lru_new(bytes / READY_SHARE, drop_ready);
    cache->packed = lru_new(bytes - bytes / READY_SHARE, g_free);
    cache->claims = g_ptr_array_new();
    g_mutex_init(&cache->lock);
    g_cond_init(&cache->claim_released);
    return cache;
}

void reply_cache_free(ReplyCache *cache)
{
    g_cond_clear(&cache->claim_released);
    g_mutex_clear(&cache->lock);
    g_ptr_array_unref(cache->claims);
    lru_free(cache->packed);
    lru_free(cache->ready);
    hash_key_free(cache->hash_key);
    g_free(cache);
}

CacheKey reply_cache_key(const ReplyCache *cache, const char *target, Locale locale,
                         gboolean accepts_gzip)
{
    CacheKey key = {keyed_hash(cache->hash_key, target), accepts_gzip};
    key.resource.low += 2 * (guint64)locale;
    return key;
}

/* A prepared reply is in one coding, and a packed reply serves both. */
static Hash prepared_key(const CacheKey *key)
{
    return (Hash){key->resource.low + (key->accepts_gzip ? 1 : 0), key->resource.high};
}

static void keep_ready(ReplyCache *cache, const CacheKey *key, PreparedReply *prepared,
                       const Validity *validity)
{
    /* A file takes no memory, but is charged for so that few lie on the disk. */
    size_t cost = prepared->length + PREPARED_OVERHEAD_BYTES;
    if (prepared->is_file)
        cost = cache->largest / 2;
    if (cost > cache->largest)
        return;
    CachedReply *ready = g_new(CachedReply, 1);
    *ready = (CachedReply){{prepared_key(key), cost}, *validity, prepared_reply_ref(prepared)};
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&cache->lock);
    lru_put(cache->ready, &ready->item);
}

static void keep_packed(ReplyCache *cache, const CacheKey *key, const Reply *reply,
                        const Route *route, const Validity *validity)
{
    g_autoptr(GBytes) bytes = reply_pack(reply);
    size_t length = g_bytes_get_size(bytes);
    Packed *packed = g_malloc(sizeof *packed + length);
    *packed = (Packed){{key->resource, sizeof *packed + length + PACKED_OVERHEAD_BYTES},
                       *validity,
                       route,
                       .length = (guint32)length};
    memcpy(packed->bytes, g_bytes_get_data(bytes, NULL), length);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&cache->lock);
    packed->last_unpacking = cache->unpackings - HOT_WITHIN_UNPACKINGS;
    lru_put(cache->packed, &packed->item);
}

static PreparedReply *unpack(ReplyCache *cache, const CacheKey *key, const Packed *packed,
                             gboolean is_hot)
{
    g_autoptr(Reply) reply = reply_unpack(packed->bytes, packed->length);
    PreparedReply *prepared = prepared_reply_new(reply, packed->route, key->accepts_gzip);
    if (prepared && is_hot)
        keep_ready(cache, key, prepared, &packed->validity);
    return prepared;
}

PreparedReply *reply_cache_get(ReplyCache *cache, const CacheKey *key, Moment asked)
{
    Hash ready_key = prepared_key(key);
    PreparedReply *prepared = NULL;
    g_autofree Packed *copy = NULL;
    gboolean is_hot = FALSE;

    g_mutex_lock(&cache->lock);
    const CachedReply *ready = lru_get(cache->ready, &ready_key);
    if (ready && change_watch_is_valid(cache->watch, &ready->validity, asked))
        prepared = prepared_reply_ref(ready->prepared);
    Packed *packed = prepared ? NULL : lru_get(cache->packed, &key->resource);
    if (packed && change_watch_is_valid(cache->watch, &packed->validity, asked)) {
        is_hot = cache->unpackings - packed->last_unpacking < HOT_WITHIN_UNPACKINGS;
        packed->last_unpacking = cache->unpackings++;
        copy = g_memdup2(packed, sizeof *packed + packed->length);
    }
    g_mutex_unlock(&cache->lock);
    return copy ? unpack(cache, key, copy, is_hot) : prepared;
}

/* A key tells languages apart, and nothing else that a reply might vary by. */
static gboolean is_for_everyone(const Reply *reply)
{
    const char *vary = member_text(reply->headers, "Vary");
    return member_get(reply->headers, "ETag") && !member_get(reply->headers, "Set-Cookie") &&
           (!vary || text_equal(vary, "Accept-Language, Cookie"));
}

void reply_cache_offer(ReplyCache *cache, const CacheKey *key, const Reply *reply,
                       PreparedReply *prepared, const Validity *validity)
{
    if (validity->generation == 0 || reply->status != MHD_HTTP_OK || !is_for_everyone(reply))
        return;
    if (validity->slot_count > 0 && reply->body &&
        g_bytes_get_size(reply->body) <= MOST_BYTES_TO_PACK)
        keep_packed(cache, key, reply, prepared->route, validity);
    else
        keep_ready(cache, key, prepared, validity);
}

static gboolean same_key(gconstpointer a, gconstpointer b)
{
    Hash first = prepared_key(a);
    Hash second = prepared_key(b);
    return hash_equal(&first, &second);
}

void reply_cache_claim(ReplyCache *cache, const CacheKey *key)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&cache->lock);
    while (g_ptr_array_find_with_equal_func(cache->claims, key, same_key, NULL))
        g_cond_wait(&cache->claim_released, &cache->lock);
    g_ptr_array_add(cache->claims, (gpointer)key);
}

void reply_cache_release(ReplyCache *cache, const CacheKey *key)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&cache->lock);
    g_ptr_array_remove_fast(cache->claims, (gpointer)key);
    g_cond_broadcast(&cache->claim_released);
}
