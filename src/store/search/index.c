#include "store/search/index.h"

#include "store/blob_store.h"
#include "store/driver.h"
#include "store/search/words.h"

enum {
    HELD_ENTRIES = 10000
};

typedef struct {
    gint64 first_row;
    char *words;
} HeldWords;

static gboolean insert(Store *store, gint64 first_row, const char *words, GError **error)
{
    return sql_send(store,
                    store_is_postgres(store)
                        ? "INSERT INTO entry_words (first_row, words)"
                          " VALUES ($1, array_to_tsvector(string_to_array($2, ' ')))"
                        : "INSERT INTO entry_words (rowid, words) VALUES ($1, $2)",
                    SQL_VALUES(sql_integer(first_row), sql_text(words)), error);
}

static void held_words_clear(gpointer held)
{
    g_free(((HeldWords *)held)->words);
}

static int compare_rows(gconstpointer a, gconstpointer b)
{
    gint64 first = ((const HeldWords *)a)->first_row, second = ((const HeldWords *)b)->first_row;
    return (first > second) - (first < second);
}

/* FTS5 writes a segment, and in time merges it, whenever a row comes out of order. */
static gboolean insert_in_order(Store *store, GArray *held, GError **error)
{
    g_array_sort(held, compare_rows);
    for (guint i = 0; i < held->len; i++) {
        const HeldWords *each = &g_array_index(held, HeldWords, i);
        if (!insert(store, each->first_row, each->words, error))
            return FALSE;
    }
    g_array_set_size(held, 0);
    return TRUE;
}

void search_index_hold(Store *store)
{
    store->memory.held_words = g_array_new(FALSE, FALSE, sizeof(HeldWords));
    g_array_set_clear_func(store->memory.held_words, held_words_clear);
}

gboolean search_index_release(Store *store, GError **error)
{
    g_autoptr(GArray) held = g_steal_pointer(&store->memory.held_words);
    return insert_in_order(store, held, error);
}

gboolean search_index_add(Store *store, const Entry *entry, const SearchTerms *terms,
                          GError **error)
{
    g_autoptr(json_t) details = NULL;
    if (terms->tools && !blob_get_json(store, terms->tools, &details, error))
        return FALSE;
    g_autofree char *words = search_words(terms, member_get(details, "tools"));
    GArray *held = store->memory.held_words;
    if (!held)
        return insert(store, entry->first_row, words, error);
    g_array_append_vals(held, &(HeldWords){entry->first_row, g_steal_pointer(&words)}, 1);
    return held->len < HELD_ENTRIES || insert_in_order(store, held, error);
}

gboolean search_index_remove(Store *store, const Entry *entry, GError **error)
{
    return sql_send(store,
                    store_is_postgres(store) ? "DELETE FROM entry_words WHERE first_row = $1"
                                             : "DELETE FROM entry_words WHERE rowid = $1",
                    SQL_VALUES(sql_integer(entry->first_row)), error);
}
