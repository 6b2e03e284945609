#include "web/serving/lru.h"

struct Lru {
    GHashTable *items;
    GQueue by_use; /* the most recent first */
    size_t cost;
    size_t capacity;
};

static guint hash_of(gconstpointer key)
{
    return (guint)((const Hash *)key)->low;
}

static gboolean keys_equal(gconstpointer a, gconstpointer b)
{
    return hash_equal(a, b);
}

Lru *lru_new(size_t capacity, GDestroyNotify drop)
{
    Lru *lru = g_new0(Lru, 1);
    lru->items = g_hash_table_new_full(hash_of, keys_equal, drop, NULL);
    lru->capacity = capacity;
    return lru;
}

void lru_free(Lru *lru)
{
    g_hash_table_unref(lru->items);
    g_free(lru);
}

void *lru_get(Lru *lru, const Hash *key)
{
    LruItem *item = g_hash_table_lookup(lru->items, key);
    if (item) {
        g_queue_unlink(&lru->by_use, &item->link);
        g_queue_push_head_link(&lru->by_use, &item->link);
    }
    return item;
}

static void drop_item(Lru *lru, LruItem *item)
{
    lru->cost -= item->cost;
    g_queue_unlink(&lru->by_use, &item->link);
    g_hash_table_remove(lru->items, item);
}

void lru_put(Lru *lru, LruItem *item)
{
    LruItem *former = g_hash_table_lookup(lru->items, item);
    if (former)
        drop_item(lru, former);
    item->link = (GList){item};
    g_queue_push_head_link(&lru->by_use, &item->link);
    g_hash_table_add(lru->items, item);
    lru->cost += item->cost;
    while (lru->cost > lru->capacity)
        drop_item(lru, g_queue_peek_tail(&lru->by_use));
}
