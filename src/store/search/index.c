#include "store/search/index.h"

#include "store/blob_store.h"
#include "store/search/words.h"
#include "store/sql.h"

gboolean search_index_add(Store *store, const Entry *entry, const SearchTerms *terms,
                          GError **error)
{
    g_autoptr(json_t) details = NULL;
    if (terms->tools && !blob_get_json(store, terms->tools, &details, error))
        return FALSE;
    g_autofree char *words = search_words(terms, member_get(details, "tools"));
    return sql_send(store,
                    store_is_postgres(store)
                        ? "INSERT INTO entry_words (first_row, words)"
                          " VALUES ($1, array_to_tsvector(string_to_array($2, ' ')))"
                        : "INSERT INTO entry_words (rowid, words) VALUES ($1, $2)",
                    SQL_VALUES(sql_integer(entry->first_row), sql_text(words)), error);
}

gboolean search_index_remove(Store *store, const Entry *entry, GError **error)
{
    return sql_send(store,
                    store_is_postgres(store) ? "DELETE FROM entry_words WHERE first_row = $1"
                                             : "DELETE FROM entry_words WHERE rowid = $1",
                    SQL_VALUES(sql_integer(entry->first_row)), error);
}
