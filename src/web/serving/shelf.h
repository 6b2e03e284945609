/* Holds items up to a total cost, and drops the least recently used. The caller does the locking.
 */
#pragma once

#include "base/keyed_hash.h"

/* The first member of each item. */
typedef struct {
    Hash key;
    size_t cost;
    GList link;
} ShelfItem;

typedef struct Shelf Shelf;

Shelf *shelf_new(size_t capacity, GDestroyNotify drop);
void shelf_free(Shelf *shelf);

/* Borrowed until the next put; NULL when there is none. */
void *shelf_get(Shelf *shelf, const Hash *key);

/* Takes the item, in place of any with its key. */
void shelf_put(Shelf *shelf, ShelfItem *item);
