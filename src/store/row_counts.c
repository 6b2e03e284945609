#include "store/row_counts.h"

#include "base/text.h"
#include "store/damage.h"
#include "store/sql.h"

gboolean row_counts_check(Store *store, GError **error)
{
    if (!store_is_postgres(store))
        return TRUE;
    g_autoptr(SqlRows) wrong = sql_query(
        store, "SELECT counted, surplus FROM row_count_errors() ORDER BY surplus", NULL, error);
    if (!wrong || !sql_next(wrong))
        return wrong != NULL;
    gint64 surplus = sql_get_integer(wrong, 1);
    if (surplus < 0)
        g_set_error(error, STORE_DAMAGE, 0, "the table %s has lost %s of its rows; " DAMAGE_ADVICE,
                    sql_get_text(wrong, 0), text_count(-surplus).text);
    else
        g_set_error(error, STORE_DAMAGE, 0, "the count of the table %s is damaged; " DAMAGE_ADVICE,
                    sql_get_text(wrong, 0));
    return FALSE;
}

gboolean row_counts_complete(Store *store, GError **error)
{
    return !store_is_postgres(store) ||
           sql_run(store,
                   "INSERT INTO row_counts SELECT * FROM row_count_errors() WHERE surplus > 0",
                   NULL, error);
}

gboolean row_counts_compact(Store *store, GError **error)
{
    return !store_is_postgres(store) ||
           sql_run(store,
                   "WITH changes AS (DELETE FROM row_counts RETURNING name, change)"
                   " INSERT INTO row_counts SELECT name, sum(change) FROM changes GROUP BY name",
                   NULL, error);
}
