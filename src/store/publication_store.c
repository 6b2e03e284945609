#include "store/publication_store.h"

#include "base/text.h"
#include "store/sql.h"

enum {
    WALK_PAGE = 500
};

gboolean publication_get(Store *store, gint64 number, json_t **publication, GError **error)
{
    *publication = NULL;
    g_autoptr(SqlRows) rows = sql_query(store,
                                        "SELECT number, manifest, signature FROM publications "
                                        "WHERE number <= $1 ORDER BY number DESC LIMIT 1",
                                        SQL_VALUES(sql_integer(number)), error);
    if (!rows || !sql_next(rows) ||
        (number != PUBLICATION_LATEST && number != sql_get_integer(rows, 0)))
        return rows != NULL;

    json_t *manifest = sql_get_json(rows, 1, error);
    if (manifest)
        *publication =
            json_pack("{s:I, s:s, s:s, s:o}", "number", (json_int_t)sql_get_integer(rows, 0),
                      "digest", digest_text(sql_get_text(rows, 1)).hex, "signature",
                      sql_get_text(rows, 2), "manifest", manifest);
    return manifest != NULL;
}

gboolean publication_put(Store *store, gint64 number, const char *manifest, const char *signature,
                         GError **error)
{
    return sql_run(store,
                   "INSERT INTO publications (number, manifest, signature) VALUES ($1, $2, $3)",
                   SQL_VALUES(sql_integer(number), sql_text(manifest), sql_text(signature)), error);
}

gboolean publication_set_entry(Store *store, gint64 number, const char *entry_id,
                               const char *document, gboolean *changed, GError **error)
{
    g_autofree char *before = NULL;
    if (!sql_fetch_text(store,
                        "SELECT digest FROM published_entries WHERE entry = $1 ORDER BY "
                        "publication DESC LIMIT 1",
                        SQL_VALUES(sql_text(entry_id)), &before, error))
        return FALSE;
    Digest digest = digest_text(document ? document : "");
    const char *after = document ? digest.hex : NULL;
    *changed = !text_equal(before, after);
    return !*changed || sql_run(store,
                                "INSERT INTO published_entries (entry, publication, digest, "
                                "document) VALUES ($1, $2, $3, $4)",
                                SQL_VALUES(sql_text(entry_id), sql_integer(number), sql_text(after),
                                           sql_text(document)),
                                error);
}

gboolean publication_document(Store *store, gint64 number, const char *entry_id, json_t **document,
                              GError **error)
{
    *document = NULL;
    g_autoptr(SqlRows) rows =
        sql_query(store,
                  "SELECT digest, document, publication FROM published_entries"
                  " WHERE entry = $1 AND publication <= $2 ORDER BY publication DESC LIMIT 1",
                  SQL_VALUES(sql_text(entry_id), sql_integer(number)), error);
    if (!rows || !sql_next(rows) || sql_is_null(rows, 0))
        return rows != NULL;
    if (sql_is_null(rows, 1) ||
        !text_equal(digest_text(sql_get_text(rows, 1)).hex, sql_get_text(rows, 0)))
        return fail(error, ERROR_CONFLICT,
                    "publication %s, entry '%s': its document does not match its signed digest",
                    sql_get_text(rows, 2), entry_id);
    *document = sql_get_json(rows, 1, error);
    return *document != NULL;
}

#define SELECT_STANDING(document)                                                                  \
    "SELECT p.entry, p.digest, " document " FROM published_entries p"                              \
    " WHERE p.entry > $2 AND p.digest IS NOT NULL AND p.publication ="                             \
    " (SELECT max(publication) FROM published_entries WHERE entry = p.entry AND publication <= "   \
    "$1)"                                                                                          \
    " ORDER BY p.entry LIMIT $3"

gboolean publication_each_entry(Store *store, gint64 number, gboolean with_documents,
                                PublishedVisitor visit, gpointer data, GError **error)
{
    const char *sql =
        with_documents
            ? SELECT_STANDING(
                  "(SELECT p.document FROM entries WHERE id = p.entry AND is_public = 1)")
            : SELECT_STANDING("NULL");
    g_autoptr(GString) after = g_string_new(NULL);
    for (int count = WALK_PAGE; count == WALK_PAGE;) {
        g_autoptr(SqlRows) rows = sql_query(
            store, sql,
            SQL_VALUES(sql_integer(number), sql_text(after->str), sql_integer(WALK_PAGE)), error);
        if (!rows)
            return FALSE;
        for (count = 0; sql_next(rows); count++) {
            PublishedEntry entry = {sql_get_text(rows, 0), sql_get_text(rows, 1),
                                    sql_get_text(rows, 2)};
            if (!visit(&entry, data, error))
                return FALSE;
            g_string_assign(after, entry.id);
        }
    }
    return TRUE;
}

gboolean public_key_remember(Store *store, const SigningKey *key, Instant now, GError **error)
{
    Digest id = signing_key_id(key);
    gint64 is_known = FALSE;
    if (!sql_fetch_integer(store, "SELECT 1 FROM signing_keys WHERE id = $1",
                           SQL_VALUES(sql_text(id.hex)), &is_known, error))
        return FALSE;
    g_autofree char *pem = signing_key_public_pem(key);
    return is_known ||
           sql_run(store,
                   "INSERT INTO signing_keys (id, public_key, first_used_at) VALUES ($1, $2, $3)"
                   " ON CONFLICT DO NOTHING",
                   SQL_VALUES(sql_text(id.hex), sql_text(pem), sql_integer(now)), error);
}

json_t *public_keys_list(Store *store, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store, "SELECT id, public_key, first_used_at FROM signing_keys ORDER BY first_used_at, id",
        NULL, error);
    if (!rows)
        return NULL;
    json_t *keys = json_array();
    while (sql_next(rows))
        json_array_append_new(keys,
                              json_pack("{s:s, s:s, s:s, s:o}", "id", sql_get_text(rows, 0),
                                        "algorithm", "Ed25519", "public_key", sql_get_text(rows, 1),
                                        "first_used_at", json_instant(sql_get_integer(rows, 2))));
    return keys;
}
