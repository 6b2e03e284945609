#include "store/entry_store.h"

#include "base/digest.h"
#include "base/json_write.h"
#include "rules/lifecycle.h"
#include "rules/trust.h"
#include "store/entry_table.h"
#include "store/search_words.h"

#include <math.h>
#include <string.h>

enum {
    MAX_FOUND = 100,
    MAX_KEY_BYTES = 1000, /* PostgreSQL cannot index much more */
};

gint64 score_order(gboolean is_scored, double score)
{
    return is_scored ? 1000 - lround(score * 10) : 1001;
}

char *stored_key(const char *key)
{
    return g_strdup(key && strlen(key) > MAX_KEY_BYTES ? digest_text(key).hex : key);
}

GPtrArray *entries_from_rows(SqlRows *rows, guint limit, GError **error)
{
    g_autoptr(GPtrArray) entries = entries_new();
    while (entries->len < limit && sql_next(rows)) {
        g_autoptr(json_t) data = sql_get_json(rows, 0, NULL);
        Entry *entry = entry_from_json(data, error);
        if (!entry)
            return NULL;
        g_ptr_array_add(entries, entry);
    }
    return g_steal_pointer(&entries);
}

gboolean entry_store_get(Store *store, const char *id, Entry **entry, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store, "SELECT data FROM entries WHERE id = $1", SQL_VALUES(sql_text(id)), error);
    g_autoptr(GPtrArray) found = rows ? entries_from_rows(rows, 1, error) : NULL;
    *entry = found && found->len > 0 ? g_ptr_array_steal_index(found, 0) : NULL;
    return found != NULL;
}

GPtrArray *entry_store_find(Store *store, const char *key, const char *kind, GError **error)
{
    g_autofree char *stored = stored_key(key);
    g_autoptr(SqlRows) rows =
        sql_query(store,
                  "SELECT e.data FROM entry_keys k JOIN entries e ON e.first_row = k.first_row"
                  " WHERE k.key = $1 AND ($2 IS NULL OR e.kind = $2) ORDER BY k.first_row LIMIT $3",
                  SQL_VALUES(sql_text(stored), sql_text(kind), sql_integer(MAX_FOUND)), error);
    return rows ? entries_from_rows(rows, MAX_FOUND, error) : NULL;
}

static gboolean put_keys(Store *store, const Entry *entry, const json_t *keys, GError **error)
{
    if (!sql_run(store, "DELETE FROM entry_keys WHERE first_row = $1",
                 SQL_VALUES(sql_integer(entry->first_row)), error))
        return FALSE;
    for (size_t i = 0; i < json_array_size(keys); i++) {
        g_autofree char *key = stored_key(json_string_value(json_array_get(keys, i)));
        if (!sql_run(
                store,
                "INSERT INTO entry_keys (key, first_row) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                SQL_VALUES(sql_text(key), sql_integer(entry->first_row)), error))
            return FALSE;
    }
    return TRUE;
}

static gboolean put_words(Store *store, const Entry *entry, const json_t *texts, GError **error)
{
    g_autofree char *words = search_words(texts);
    return sql_run(store,
                   store_is_postgres(store)
                       ? "INSERT INTO entry_words (first_row, words)"
                         " VALUES ($1, array_to_tsvector(string_to_array($2, ' ')))"
                         " ON CONFLICT (first_row) DO UPDATE SET words = excluded.words"
                       : "INSERT OR REPLACE INTO entry_words (rowid, words) VALUES ($1, $2)",
                   SQL_VALUES(sql_integer(entry->first_row), sql_text(words)), error);
}

gboolean entry_store_put(Store *store, const Entry *entry, const json_t *terms, GError **error)
{
    g_autoptr(json_t) json = entry_to_json(entry);
    g_autofree char *data = json_write(json, JSON_STYLE_COMPACT);
    Trust trust = trust_of(entry);
    if (!sql_run(
            store,
            "INSERT INTO entries (first_row, id, last_row, kind, category, state, is_public,"
            " trust_order, health_order, data) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)"
            " ON CONFLICT (first_row) DO UPDATE SET last_row = $3, kind = $4, category = $5,"
            " state = $6, is_public = $7, trust_order = $8, health_order = $9, data = $10",
            SQL_VALUES(sql_integer(entry->first_row), sql_text(entry->id),
                       sql_integer(entry->last_row), sql_text(entry_kind(entry)),
                       sql_text(entry_claim(entry, "category")),
                       sql_integer(lifecycle_state(entry)), sql_integer(entry_is_public(entry)),
                       sql_integer(score_order(trust.is_scored, trust.score)),
                       sql_integer(score_order(trust.is_scored, health_of(entry))), sql_text(data)),
            error))
        return FALSE;
    return !terms || (put_keys(store, entry, member_get(terms, "keys"), error) &&
                      put_words(store, entry, member_get(terms, "texts"), error));
}

gboolean entry_store_holds(Store *store, const Entry *entry, gboolean *holds, GError **error)
{
    Trust trust = trust_of(entry);
    g_autofree char *data = NULL;
    if (!sql_fetch_text(store,
                        "SELECT data FROM entries WHERE id = $1 AND state = $2 AND is_public = $3"
                        " AND trust_order = $4 AND health_order = $5",
                        SQL_VALUES(sql_text(entry->id), sql_integer(lifecycle_state(entry)),
                                   sql_integer(entry_is_public(entry)),
                                   sql_integer(score_order(trust.is_scored, trust.score)),
                                   sql_integer(score_order(trust.is_scored, health_of(entry)))),
                        &data, error))
        return FALSE;
    g_autoptr(json_t) stored = data ? json_parse(data, -1, NULL) : NULL;
    g_autoptr(json_t) expected = entry_to_json(entry);
    *holds = g_str_equal(digest_json(stored).hex, digest_json(expected).hex);
    return TRUE;
}

gboolean entry_store_clear(Store *store, GError **error)
{
    return sql_run(store, "DELETE FROM entries", NULL, error) &&
           sql_run(store, "DELETE FROM entry_keys", NULL, error) &&
           sql_run(store, "DELETE FROM entry_words", NULL, error);
}
