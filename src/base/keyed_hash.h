/* SipHash under a random key, for tables whose keys strangers choose. They cannot make two texts
 * collide, and at 128 bits chance will not, so a hash can stand for its text. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 low, high;
} Hash;

/* Threads may share it. */
typedef struct HashKey HashKey;

HashKey *hash_key_new(void);
void hash_key_free(HashKey *key);

Hash keyed_hash(const HashKey *key, const char *text);

static inline gboolean hash_equal(const Hash *a, const Hash *b)
{
    return a->low == b->low && a->high == b->high;
}
