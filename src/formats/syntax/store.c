#include "formats/syntax/store.h"

#include <string.h>

#define MOST_TEXT_KEPT ((size_t)384 * 1024)
#define MOST_TREES_KEPT 256

struct SyntaxStore {
    GPtrArray *trees; /* of Syntax */
    GStringChunk *texts;
    size_t text_bytes;
};

SyntaxStore *syntax_store_new(void)
{
    SyntaxStore *store = g_new(SyntaxStore, 1);
    *store = (SyntaxStore){g_ptr_array_new_with_free_func((GDestroyNotify)syntax_free),
                           g_string_chunk_new(0)};
    return store;
}

void syntax_store_free(SyntaxStore *store)
{
    g_ptr_array_unref(store->trees);
    g_string_chunk_free(store->texts);
    g_free(store);
}

void syntax_store_put(SyntaxStore *store, Syntax *syntax)
{
    if (!store || store->trees->len == MOST_TREES_KEPT ||
        store->text_bytes + syntax->length > MOST_TEXT_KEPT) {
        syntax_free(syntax);
        return;
    }
    store->text_bytes += syntax->length;
    syntax->text = g_string_chunk_insert_len(store->texts, syntax->text, (gssize)syntax->length);
    g_ptr_array_add(store->trees, syntax);
}

Syntax *syntax_store_take(SyntaxStore *store, SyntaxLanguage language, const char *text,
                          size_t length)
{
    for (guint i = 0; store && i < store->trees->len; i++) {
        Syntax *syntax = store->trees->pdata[i];
        if (syntax->length == length && syntax->language == language &&
            memcmp(syntax->text, text, length) == 0) {
            syntax->text = text;
            return g_ptr_array_steal_index_fast(store->trees, i);
        }
    }
    return NULL;
}
