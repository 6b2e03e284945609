#include "store/release_request_store.h"

#include "store/sql.h"

#define KEY_OF(request)                                                                            \
    sql_text((request)->entry), sql_text((request)->package), sql_text((request)->asked)

gboolean release_requests_count(Store *store, const ReleaseRequest *request, Instant recently,
                                Instant long_ago, ReleaseRequestCounts *counts, GError **error)
{
    gint64 known = 0;
    *counts = (ReleaseRequestCounts){0};
    if (!sql_fetch_integer(store,
                           "SELECT COUNT(*) FROM release_requests WHERE entry = $1 AND package = "
                           "$2 AND asked = $3 AND asked_at >= $4",
                           SQL_VALUES(KEY_OF(request), sql_integer(recently)), &known, error))
        return FALSE;
    counts->is_known = known > 0;
    return counts->is_known ||
           (sql_fetch_integer(
                store, "SELECT COUNT(*) FROM release_requests WHERE entry = $1 AND asked_at >= $2",
                SQL_VALUES(sql_text(request->entry), sql_integer(recently)), &counts->for_entry,
                error) &&
            sql_fetch_integer(store, "SELECT COUNT(*) FROM release_requests WHERE asked_at >= $1",
                              SQL_VALUES(sql_integer(long_ago)), &counts->in_all, error));
}

gboolean release_request_put(Store *store, const ReleaseRequest *request, Instant now,
                             Instant long_ago, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(store, error);
    return transaction &&
           sql_run(store, "DELETE FROM release_requests WHERE asked_at < $1",
                   SQL_VALUES(sql_integer(long_ago)), error) &&
           sql_run(
               store,
               "INSERT INTO release_requests (entry, package, asked, asked_at) VALUES ($1, $2, $3, "
               "$4)"
               " ON CONFLICT (entry, package, asked) DO UPDATE SET asked_at = excluded.asked_at",
               SQL_VALUES(KEY_OF(request), sql_integer(now)), error) &&
           transaction_commit(transaction, error);
}

gboolean release_requests_each(Store *store, Instant since, ReleaseRequestFunc visit, gpointer data,
                               GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT entry, package, asked FROM release_requests WHERE asked_at >= $1 ORDER BY asked_at",
        SQL_VALUES(sql_integer(since)), error);
    while (rows && sql_next(rows))
        visit(
            &(ReleaseRequest){sql_get_text(rows, 0), sql_get_text(rows, 1), sql_get_text(rows, 2)},
            data);
    return rows != NULL;
}
