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
