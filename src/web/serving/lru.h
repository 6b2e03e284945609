/* Holds items up to a total cost, and drops the least recently used. The caller does the locking.
 */
#pragma once

#include "base/keyed_hash.h"

/* The first member of each item. */
typedef struct {
    Hash key;
    size_t cost;
    GList link;
} LruItem;

typedef struct Lru Lru;

Lru *lru_new(size_t capacity, GDestroyNotify drop);
void lru_free(Lru *lru);

/* Borrowed until the next put; NULL when there is none. */
void *lru_get(Lru *lru, const Hash *key);

/* Takes the item, in place of any with its key. */
void lru_put(Lru *lru, LruItem *item);
