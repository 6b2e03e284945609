#include "scan/code/arena.h"

#include <string.h>

#define RECENT_TEXTS 1021 /* a prime */
#define SMALLEST_BLOCK ((size_t)8 * 1024)
#define LARGEST_BLOCK ((size_t)64 * 1024) /* so that it fits where a syntax tree was */

void arena_clear(Arena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
    g_slist_free_full(arena->trees, (GDestroyNotify)g_tree_unref);
    *arena = (Arena){0};
}

void *arena_take(Arena *arena, size_t size)
{
    size = (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (size > arena->left || !arena->next) {
        arena->left = MAX(size, CLAMP(arena->total, SMALLEST_BLOCK, LARGEST_BLOCK));
        arena->next = g_malloc(arena->left);
        arena->blocks = g_slist_prepend(arena->blocks, arena->next);
        arena->total += arena->left;
    }
    void *taken = memset(arena->next, 0, size);
    arena->next += size;
    arena->left -= size;
    return taken;
}

char *arena_text(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_take(arena, length + 1), text, length);
}

const char *arena_shared_text(Arena *arena, const char *text, size_t length)
{
    if (length > LONGEST_SHARED_TEXT)
        return arena_text(arena, text, length);
    if (!arena->recent_texts)
        arena->recent_texts = arena_take(arena, RECENT_TEXTS * sizeof(char *));
    guint hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash * 131 + (guchar)text[i];
    const char **recent = &arena->recent_texts[hash % RECENT_TEXTS];
    if (!*recent || strnlen(*recent, length + 1) != length || memcmp(*recent, text, length) != 0)
        *recent = arena_text(arena, text, length);
    return *recent;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_text(arena, text, strlen(text));
}

GTree *arena_tree(Arena *arena)
{
    GTree *tree = g_tree_new((GCompareFunc)strcmp);
    arena->trees = g_slist_prepend(arena->trees, tree);
    return tree;
}
