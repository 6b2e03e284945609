#include "store/admin/log_store.h"

#include "store/admin/select.h"

gboolean log_store_add(Store *store, const LogLine *line, gint64 *number, GError **error)
{
    return sql_fetch_integer(
        store,
        "INSERT INTO operator_log (at, operator, via, token, action, subject, detail, reason,"
        " form_digest) VALUES ($1, $2, $3, NULLIF($4, 0), $5, $6, $7, $8, $9) RETURNING number",
        SQL_VALUES(sql_integer(line->at), sql_text(line->operator_name), sql_text(line->via),
                   sql_integer(line->token), sql_text(line->action), sql_text(line->subject),
                   sql_text(line->detail), sql_text(line->reason), sql_text(line->form_digest)),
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

gboolean log_store_find_form(Store *store, gint64 token, const char *form_digest, Instant since,
                             gint64 *number, GError **error)
{
    return sql_fetch_integer(
        store,
        "SELECT number FROM operator_log WHERE form_digest = $2 AND at >= $3"
        " AND number = (SELECT max(number) FROM operator_log WHERE token = $1)",
        SQL_VALUES(sql_integer(token), sql_text(form_digest), sql_integer(since)), number, error);
}
