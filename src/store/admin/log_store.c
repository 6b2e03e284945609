#include "store/admin/log_store.h"

#include "store/admin/select.h"

gboolean log_store_add(Store *store, const LogLine *line, gint64 *number, GError **error)
{
    return sql_fetch_integer(
        store,
        "INSERT INTO operator_log (at, operator, via, token, action, subject, detail, reason)"
        " VALUES ($1, $2, $3, NULLIF($4, 0), $5, $6, $7, $8) RETURNING number",
        SQL_VALUES(sql_integer(line->at), sql_text(line->operator_name), sql_text(line->via),
                   sql_integer(line->token), sql_text(line->action), sql_text(line->subject),
                   sql_text(line->detail), sql_text(line->reason)),
        number, error);
}

json_t *log_store_page(Store *store, const char *operator_name, gint64 before, int limit,
                       GError **error)
{
    static const Column columns[] = {
        {"number", COLUMN_INTEGER},
        {"at", COLUMN_TIME},
        {"operator"},
        {"via"},
        {"token", COLUMN_INTEGER},
        {"action"},
        {"subject"},
        {"detail"},
        {"reason"},
        {0},
    };
    return select_objects(
        store,
        "SELECT number, at, operator, via, token, action, subject, detail, reason FROM operator_log"
        " WHERE number < $1 AND operator = COALESCE($2, operator) ORDER BY number DESC LIMIT $3",
        SQL_VALUES(sql_integer(before), sql_text(operator_name), sql_integer(limit)), columns,
        error);
}
