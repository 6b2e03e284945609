#include "store/blob_store.h"

#include "store/sql.h"

gboolean blob_put(Store *store, const void *bytes, size_t length, Digest *digest, GError **error)
{
    *digest = digest_bytes(bytes, length);
    return sql_run(store,
                   "INSERT INTO blobs (digest, content) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                   SQL_VALUES(sql_text(digest->hex), sql_bytes(bytes, length)), error);
}

GBytes *blob_get(Store *store, const char *digest, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(store, "SELECT content FROM blobs WHERE digest = $1",
                                        SQL_VALUES(sql_text(digest)), error);
    if (!rows)
        return NULL;
    if (!sql_next(rows))
        return fail_null(error, ERROR_NOT_FOUND, "no content is kept under the digest %s", digest);
    return sql_get_bytes(rows, 0);
}

gboolean blob_get_json(Store *store, const char *digest, json_t **json, GError **error)
{
    *json = NULL;
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) body = blob_get(store, digest, &problem);
    if (!body && error_code(problem) == ERROR_NOT_FOUND)
        return TRUE;
    if (!body) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    *json = json_parse(g_bytes_get_data(body, NULL), (gssize)g_bytes_get_size(body), error);
    return *json != NULL;
}

gboolean blobs_check(Store *store, GError **error)
{
    g_autoptr(GString) digest = g_string_new(NULL);
    for (;;) {
        g_autoptr(SqlRows) rows = sql_query(
            store, "SELECT digest, content FROM blobs WHERE digest > $1 ORDER BY digest LIMIT 1",
            SQL_VALUES(sql_text(digest->str)), error);
        if (!rows || !sql_next(rows))
            return rows != NULL;
        g_autoptr(GBytes) content = sql_get_bytes(rows, 1);
        Digest actual = digest_bytes(g_bytes_get_data(content, NULL), g_bytes_get_size(content));
        g_string_assign(digest, sql_get_text(rows, 0));
        if (!g_str_equal(actual.hex, digest->str))
            return fail(error, ERROR_CONFLICT, "the body kept as %s: it does not match that digest",
                        digest->str);
    }
}
