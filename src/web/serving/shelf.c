#include "web/serving/shelf.h"

struct Shelf {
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

Shelf *shelf_new(size_t capacity, GDestroyNotify drop)
{
    Shelf *shelf = g_new0(Shelf, 1);
    shelf->items = g_hash_table_new_full(hash_of, keys_equal, drop, NULL);
    shelf->capacity = capacity;
    return shelf;
}

void shelf_free(Shelf *shelf)
{
    g_hash_table_unref(shelf->items);
    g_free(shelf);
}

void *shelf_get(Shelf *shelf, const Hash *key)
{
    ShelfItem *item = g_hash_table_lookup(shelf->items, key);
    if (item) {
        g_queue_unlink(&shelf->by_use, &item->link);
        g_queue_push_head_link(&shelf->by_use, &item->link);
    }
    return item;
}

static void take_off(Shelf *shelf, ShelfItem *item)
{
    shelf->cost -= item->cost;
    g_queue_unlink(&shelf->by_use, &item->link);
    g_hash_table_remove(shelf->items, item);
}

void shelf_put(Shelf *shelf, ShelfItem *item)
{
    ShelfItem *former = g_hash_table_lookup(shelf->items, item);
    if (former)
        take_off(shelf, former);
    item->link = (GList){item};
    g_queue_push_head_link(&shelf->by_use, &item->link);
    g_hash_table_add(shelf->items, item);
    shelf->cost += item->cost;
    while (shelf->cost > shelf->capacity)
        take_off(shelf, g_queue_peek_tail(&shelf->by_use));
}
