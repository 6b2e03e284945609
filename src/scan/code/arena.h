/* Memory that is all freed at once. Reading code makes many small values that point at each other.
 */
#pragma once

#include <glib.h>

typedef struct {
    GSList *blocks, *trees;
    char *next;
    size_t left, total;
    const char **recent_texts;
} Arena;

void arena_clear(Arena *arena);

/* Filled with zeros. */
void *arena_take(Arena *arena, size_t size);
#define arena_new(arena, type) ((type *)arena_take((arena), sizeof(type)))

char *arena_text(Arena *arena, const char *text, size_t length);

/* The same, but that a short text which was asked for lately is not kept twice. */
#define LONGEST_SHARED_TEXT 32
const char *arena_shared_text(Arena *arena, const char *text, size_t length);

char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Keyed by text, which a stranger cannot make collide as in a hash table. */
GTree *arena_tree(Arena *arena);
