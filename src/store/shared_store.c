#include "store/shared_store.h"

#include "store/sql.h"

gboolean shared_value_get(Store *store, const char *name, char **value, GError **error)
{
    return sql_fetch_text(store, "SELECT value FROM shared_values WHERE name = $1",
                          SQL_VALUES(sql_text(name)), value, error);
}

gboolean shared_value_set(Store *store, const char *name, const char *value, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(store, error);
    return transaction &&
           sql_run(store,
                   value ? "INSERT INTO shared_values (name, value) VALUES ($1, $2)"
                           " ON CONFLICT (name) DO UPDATE SET value = $2"
                         : "DELETE FROM shared_values WHERE name = $1",
                   SQL_VALUES(sql_text(name), sql_text(value)), error) &&
           transaction_commit(transaction, error);
}

gboolean shared_clock_ms(Store *store, gint64 *now_ms, GError **error)
{
    return !store_is_postgres(store) ||
           sql_fetch_integer(store, "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint",
                             NULL, now_ms, error);
}
