#include "rules/company/decision.h"
#include "store/damage.h"
#include "store/driver.h"
#include "store/entry_store.h"
#include "store/migrate.h"
#include "store/read_memory.h"
#include "store/server_shortlist.h"

#include <errno.h>
#include <glib/gstdio.h>

struct Transaction {
    Store *store;
    gboolean is_nested;
    gboolean is_open;
};

gboolean store_location_is_url(const char *location)
{
    return g_str_has_prefix(location, "postgres://") || g_str_has_prefix(location, "postgresql://");
}

Store *store_connect(const char *location, GError **error)
{
    g_autoptr(Store) store = g_new0(Store, 1);
    store->driver = store_location_is_url(location) ? &postgres_driver : &sqlite_driver;
    store->connection = store->driver->open(location, error);
    return store->connection ? g_steal_pointer(&store) : NULL;
}

static gboolean bring_up_to_date(Store *store, GError **error)
{
    if (!store_migrate(store, error))
        return FALSE;
    /* A database with damaged entries must still open, to be audited and rebuilt. */
    g_autoptr(GError) fault = NULL;
    if (entry_store_catch_up(store, &fault) || error_is_damage(fault))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
}

Store *store_open(const char *location, GError **error)
{
    g_autoptr(Store) store = store_connect(location, error);
    return store && bring_up_to_date(store, error) ? g_steal_pointer(&store) : NULL;
}

/* SQLite would make a missing file, and delete the log that lies beside an empty one. */
static gboolean is_missing_or_empty(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 ? status.st_size == 0 : errno == ENOENT || errno == ENOTDIR;
}

gboolean store_open_if_used(const char *location, Store **opened, GError **error)
{
    if (!store_location_is_url(location) && is_missing_or_empty(location))
        return TRUE;
    g_autoptr(Store) store = store_connect(location, error);
    gint64 has_tables = FALSE, is_used = FALSE;
    if (!store ||
        !sql_fetch_integer(store, store->driver->count_migration_tables, NULL, &has_tables, error))
        return FALSE;
    if (!has_tables)
        return TRUE;
    if (!bring_up_to_date(store, error))
        return FALSE;
    g_autoptr(GError) fault = NULL;
    if (!sql_fetch_integer(
            store,
            "SELECT 1 WHERE EXISTS (SELECT 1 FROM shared_values) OR EXISTS (SELECT 1 FROM record)",
            NULL, &is_used, &fault) &&
        !error_is_damage(fault)) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return FALSE;
    }
    if (is_used || fault)
        *opened = g_steal_pointer(&store);
    return TRUE;
}

gboolean store_refuse_if_newer(const char *location, GError **error)
{
    g_autofree char *log = g_strconcat(location, "-wal", NULL);
    if (store_location_is_url(location) || !g_file_test(log, G_FILE_TEST_EXISTS) ||
        is_missing_or_empty(location))
        return TRUE;
    g_autofree char *path = g_uri_escape_string(location, "/", FALSE);
    g_autofree char *uri = g_strconcat("file:", path, "?mode=ro&readonly_shm=1", NULL);
    g_autoptr(Store) store = store_connect(uri, NULL);
    return !store || !store_is_newer(store, error);
}

void store_close(Store *store)
{
    if (!store)
        return;
    if (store->connection)
        store->driver->close(store->connection);
    decision_book_unref(store->decisions);
    g_free(store->decisions_stamp);
    server_shortlist_free(store->shortlist);
    g_free(store);
}

gboolean store_is_postgres(const Store *store)
{
    return store->driver == &postgres_driver;
}

gboolean store_is_lost(const Store *store)
{
    return store->driver->is_lost && store->driver->is_lost(store->connection);
}

static Transaction *begin(Store *store, const char *outermost, GError **error)
{
    gboolean to_write = outermost != store->driver->begin_read;
    gboolean is_nested = store->depth > 0;
    if (is_nested && to_write && !store->is_writing)
        g_error("a write transaction cannot begin inside a read transaction");

    if (!sql_control(store, is_nested ? "SAVEPOINT nested" : outermost, error)) {
        if (!is_nested)
            sql_control(store, "ROLLBACK", NULL);
        return NULL;
    }
    if (!is_nested)
        store->is_writing = to_write;
    store->depth++;
    Transaction *transaction = g_new(Transaction, 1);
    *transaction = (Transaction){store, is_nested, .is_open = TRUE};
    return transaction;
}

Transaction *store_begin_write(Store *store, GError **error)
{
    return begin(store, store->driver->begin_write, error);
}

Transaction *store_begin_light_write(Store *store, GError **error)
{
    return begin(store, store->driver->begin_light_write, error);
}

Transaction *store_begin_read(Store *store, GError **error)
{
    return begin(store, store->driver->begin_read, error);
}

static void mark_closed(Transaction *transaction)
{
    transaction->is_open = FALSE;
    Store *store = transaction->store;
    if (--store->depth > 0)
        return;
    store->is_writing = FALSE;
    g_clear_pointer(&store->read_memory, read_memory_free);
    g_clear_pointer(&store->batches, known_batches_free);
}

gboolean transaction_commit(Transaction *transaction, GError **error)
{
    if (!sql_control(transaction->store, transaction->is_nested ? "RELEASE nested" : "COMMIT",
                     error))
        return FALSE;
    mark_closed(transaction);
    return TRUE;
}

void transaction_end(Transaction *transaction)
{
    if (transaction && transaction->is_open) {
        /* If this fails, the connection is lost and the database has rolled back by itself. */
        sql_control(transaction->store,
                    transaction->is_nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK",
                    NULL);
        mark_closed(transaction);
    }
    g_free(transaction);
}
