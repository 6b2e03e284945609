#include "store/changes.h"

#include "store/sql.h"

#include <string.h>

gboolean changes_place(Store *store, StorePlace *place, GError **error)
{
    *place = (StorePlace){0};
    return sql_fetch_integer(store, "SELECT max(last_row) FROM entries", NULL, &place->last_row,
                             error);
}

gboolean changes_each_name(Store *store, gint64 row, gint64 most, NameVisitor visit, gpointer data,
                           gboolean *are_too_many, GError **error)
{
    gint64 count = 0;
    if (!sql_fetch_integer(store,
                           "SELECT count(*) FROM (SELECT 1 FROM entries WHERE last_row > $1"
                           " ORDER BY last_row LIMIT $2) changed",
                           SQL_VALUES(sql_integer(row), sql_integer(most + 1)), &count, error))
        return FALSE;
    *are_too_many = count > most;
    if (*are_too_many)
        return TRUE;

    g_autoptr(SqlRows) rows =
        sql_query(store,
                  "SELECT e.id, k.key FROM"
                  " (SELECT id, first_row FROM entries WHERE last_row > $1 ORDER BY last_row LIMIT $2) e"
                  " LEFT JOIN entry_keys k ON k.first_row = e.first_row",
                  SQL_VALUES(sql_integer(row), sql_integer(most)), error);
    for (const char *id = NULL; rows && sql_next(rows); id = sql_get_text(rows, 0)) {
        if (g_strcmp0(id, sql_get_text(rows, 0)) != 0)
            visit(sql_get_text(rows, 0), data);
        if (!sql_is_null(rows, 1))
            visit(sql_get_text(rows, 1), data);
    }
    return rows != NULL;
}

char *changes_snapshot(Store *store, GError **error)
{
    char *snapshot = NULL;
    return sql_fetch_text(store, "SELECT pg_current_snapshot()", NULL, &snapshot, error) ? snapshot
                                                                                       : NULL;
}
