#include "store/company/request_store.h"

#include "base/json_write.h"
#include "store/admin/select.h"

#define SELECT_REQUESTS(inspection)                                                                \
    "SELECT number, opened_at, target, reason, requester, inspected_at, " inspection ", status,"   \
    " settled_at, settled_by, answer FROM requests"
#define IS_OPEN "status = '" REQUEST_OPEN "'"

static const Column columns[] = {
    {"number", COLUMN_INTEGER},
    {"opened_at", COLUMN_TIME},
    {"target"},
    {"reason"},
    {"requester"},
    {"inspected_at", COLUMN_TIME},
    {"inspection", COLUMN_JSON},
    {"status"},
    {"settled_at", COLUMN_TIME},
    {"settled_by"},
    {"answer"},
    {0},
};

gboolean request_store_add(Store *store, const json_t *fields, const Digest *receipt, Instant now,
                           GError **error)
{
    return sql_run(store,
                   "INSERT INTO requests (receipt_digest, opened_at, target, reason, requester,"
                   " status) VALUES ($1, $2, $3, $4, $5, '" REQUEST_OPEN "')",
                   SQL_VALUES(sql_text(receipt->hex), sql_integer(now),
                              sql_text(member_text(fields, "target")),
                              sql_text(member_text(fields, "reason")),
                              sql_text(member_text(fields, "requester"))),
                   error);
}

gboolean request_store_get(Store *store, gint64 number, json_t **request, GError **error)
{
    return select_object(store, SELECT_REQUESTS("inspection") " WHERE number = $1",
                         SQL_VALUES(sql_integer(number)), columns, request, error);
}

gboolean request_store_find(Store *store, const Digest *receipt, json_t **request, GError **error)
{
    return select_object(store, SELECT_REQUESTS("NULL") " WHERE receipt_digest = $1",
                         SQL_VALUES(sql_text(receipt->hex)), columns, request, error);
}

json_t *request_store_page(Store *store, gboolean include_settled, gint64 after, int limit,
                           GError **error)
{
    const char *all = SELECT_REQUESTS("NULL") " WHERE number > $1 ORDER BY number LIMIT $2";
    const char *open =
        SELECT_REQUESTS("NULL") " WHERE number > $1 AND " IS_OPEN " ORDER BY number LIMIT $2";
    return select_objects(store, include_settled ? all : open,
                          SQL_VALUES(sql_integer(after), sql_integer(limit)), columns, error);
}

gboolean request_store_count_open(Store *store, gint64 *count, GError **error)
{
    return sql_fetch_integer(store, "SELECT count(*) FROM requests WHERE " IS_OPEN, NULL, count,
                             error);
}

gboolean request_store_inspected(Store *store, gint64 number, const json_t *inspection, Instant now,
                                 GError **error)
{
    g_autofree char *text = inspection ? json_write(inspection, JSON_STYLE_COMPACT) : NULL;
    return sql_run(
        store,
        "UPDATE requests SET inspection = $2, inspected_at = $3 WHERE number = $1 AND " IS_OPEN,
        SQL_VALUES(sql_integer(number), sql_text(text), sql_integer(now)), error);
}

gboolean request_store_settle(Store *store, gint64 number, const char *status,
                              const char *operator_name, const char *answer, Instant now,
                              GError **error)
{
    return sql_run(store,
                   "UPDATE requests SET status = $2, settled_by = $3, answer = $4, settled_at = $5,"
                   " inspection = NULL WHERE number = $1",
                   SQL_VALUES(sql_integer(number), sql_text(status), sql_text(operator_name),
                              sql_text(answer), sql_integer(now)),
                   error);
}
