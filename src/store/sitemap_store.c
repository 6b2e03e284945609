#include "store/sitemap_store.h"

#include "store/sql.h"

enum {
    ROWS_PER_QUERY = 5000
};

gboolean public_entries_each_change(Store *store, gint64 skip, gint64 count, ChangeVisitor visit,
                                    gpointer data, GError **error)
{
    for (gint64 after = 0, last = -1; count > 0 && after > last; skip = 0) {
        last = after;
        g_autoptr(SqlRows) rows = sql_query(
            store,
            "SELECT e.first_row, e.id, (SELECT r.at FROM record r WHERE r.number = e.last_row)"
            " FROM (SELECT first_row, id, last_row FROM entries WHERE is_public = 1"
            " AND first_row > $1 ORDER BY first_row LIMIT $2 OFFSET $3) e ORDER BY e.first_row",
            SQL_VALUES(sql_integer(after), sql_integer(MIN(count, ROWS_PER_QUERY)),
                       sql_integer(skip)),
            error);
        if (!rows)
            return FALSE;
        for (; sql_next(rows); count--) {
            after = sql_get_integer(rows, 0);
            visit(sql_get_text(rows, 1),
                  sql_is_null(rows, 2) ? INSTANT_UNKNOWN : sql_get_integer(rows, 2), data);
        }
    }
    return TRUE;
}
