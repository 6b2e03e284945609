/* Two shelves. One holds parcels, which cost nothing to send. The other holds, packed, the small
 * replies that last until their entries change, so that several times as many fit. */
#include "web/serving/reply_cache.h"

#include "base/text.h"
#include "web/serving/packer.h"
#include "web/serving/shelf.h"

#include <string.h>

enum {
    READY_SHARE = 5,   /* parcels get one part in so many of the memory */
    LARGEST_SHARE = 4, /* and no one of them more than this part of that */
    PARCEL_OVERHEAD_BYTES = 1800,
    PACKED_OVERHEAD_BYTES = 40, /* in the table and the allocator */
    MOST_BYTES_TO_PACK = 16 * 1024,
    /* A reply that is unpacked twice within so many is worth keeping ready. */
    HOT_WITHIN_UNPACKINGS = 4096,
};

typedef struct {
    ShelfItem item;
    Warrant warrant;
    Parcel *parcel;
} Ready;

typedef struct {
    ShelfItem item;
    Warrant warrant;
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
    Shelf *ready;
    Shelf *packed;
    guint32 unpackings;
    GPtrArray *claims; /* of `const CacheKey *` */
    GCond claim_released;
};

static void drop_ready(gpointer data)
{
    Ready *ready = data;
    parcel_unref(ready->parcel);
    g_free(ready);
}

ReplyCache *reply_cache_new(const ChangeWatch *watch, size_t bytes)
{
    ReplyCache *cache = g_new0(ReplyCache, 1);
    cache->watch = watch;
    cache->hash_key = hash_key_new();
    cache->largest = bytes / READY_SHARE / LARGEST_SHARE;
    cache->ready = shelf_new(bytes / READY_SHARE, drop_ready);
    cache->packed = shelf_new(bytes - bytes / READY_SHARE, g_free);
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
    shelf_free(cache->packed);
    shelf_free(cache->ready);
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

/* A parcel is in one coding, and a packed reply serves both. */
static Hash parcel_key(const CacheKey *key)
{
    return (Hash){key->resource.low + (key->accepts_gzip ? 1 : 0), key->resource.high};
}

static void keep_ready(ReplyCache *cache, const CacheKey *key, Parcel *parcel,
                       const Warrant *warrant)
{
    /* A file takes no memory, but is charged for so that few lie on the disk. */
    size_t cost = parcel->length + PARCEL_OVERHEAD_BYTES;
    if (parcel->is_file)
        cost = cache->largest / 2;
    if (cost > cache->largest)
        return;
    Ready *ready = g_new(Ready, 1);
    *ready = (Ready){{parcel_key(key), cost}, *warrant, parcel_ref(parcel)};
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&cache->lock);
    shelf_put(cache->ready, &ready->item);
}

static void keep_packed(ReplyCache *cache, const CacheKey *key, const Reply *reply,
                        const Route *route, const Warrant *warrant)
{
    g_autoptr(GBytes) bytes = reply_pack(reply);
    size_t length = g_bytes_get_size(bytes);
    Packed *packed = g_malloc(sizeof *packed + length);
    *packed = (Packed){{key->resource, sizeof *packed + length + PACKED_OVERHEAD_BYTES},
                       *warrant,
                       route,
                       .length = (guint32)length};
    memcpy(packed->bytes, g_bytes_get_data(bytes, NULL), length);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&cache->lock);
    packed->last_unpacking = cache->unpackings - HOT_WITHIN_UNPACKINGS;
    shelf_put(cache->packed, &packed->item);
}

static Parcel *unpack(ReplyCache *cache, const CacheKey *key, const Packed *packed, gboolean is_hot)
{
    g_autoptr(Reply) reply = reply_unpack(packed->bytes, packed->length);
    Parcel *parcel = parcel_new(reply, packed->route, key->accepts_gzip);
    if (parcel && is_hot)
        keep_ready(cache, key, parcel, &packed->warrant);
    return parcel;
}

Parcel *reply_cache_get(ReplyCache *cache, const CacheKey *key, Moment asked)
{
    Hash ready_key = parcel_key(key);
    Parcel *parcel = NULL;
    g_autofree Packed *copy = NULL;
    gboolean is_hot = FALSE;

    g_mutex_lock(&cache->lock);
    const Ready *ready = shelf_get(cache->ready, &ready_key);
    if (ready && change_watch_upholds(cache->watch, &ready->warrant, asked))
        parcel = parcel_ref(ready->parcel);
    Packed *packed = parcel ? NULL : shelf_get(cache->packed, &key->resource);
    if (packed && change_watch_upholds(cache->watch, &packed->warrant, asked)) {
        is_hot = cache->unpackings - packed->last_unpacking < HOT_WITHIN_UNPACKINGS;
        packed->last_unpacking = cache->unpackings++;
        copy = g_memdup2(packed, sizeof *packed + packed->length);
    }
    g_mutex_unlock(&cache->lock);
    return copy ? unpack(cache, key, copy, is_hot) : parcel;
}

/* A key tells languages apart, and nothing else that a reply might vary by. */
static gboolean is_for_everyone(const Reply *reply)
{
    const char *vary = member_text(reply->headers, "Vary");
    return member_get(reply->headers, "ETag") && !member_get(reply->headers, "Set-Cookie") &&
           (!vary || text_equal(vary, "Accept-Language, Cookie"));
}

void reply_cache_offer(ReplyCache *cache, const CacheKey *key, const Reply *reply, Parcel *parcel,
                       const Warrant *warrant)
{
    if (warrant->generation == 0 || reply->status != MHD_HTTP_OK || !is_for_everyone(reply))
        return;
    if (warrant->slot_count > 0 && reply->body &&
        g_bytes_get_size(reply->body) <= MOST_BYTES_TO_PACK)
        keep_packed(cache, key, reply, parcel->route, warrant);
    else
        keep_ready(cache, key, parcel, warrant);
}

static gboolean same_key(gconstpointer a, gconstpointer b)
{
    Hash first = parcel_key(a);
    Hash second = parcel_key(b);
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
