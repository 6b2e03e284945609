#include "base/resource.h"
#include "store/driver.h"

#include <string.h>

/* The files of this database's migrations, by their names without an ending, in order. */
static json_t *known_migrations(const Driver *driver)
{
    json_t *known = json_object();
    g_autofree char *own_ending = g_strdup_printf(".%s.sql", driver->name);
    g_auto(GStrv) files = resource_list("migrations");
    for (char **file = files; *file; file++) {
        const char *ending = strchr(*file, '.');
        g_autofree char *name = g_strndup(*file, (gsize)(ending - *file));
        if (strcmp(ending, ".sql") == 0 || strcmp(ending, own_ending) == 0)
            member_set_printf(known, name, "migrations/%s", *file);
    }
    return known;
}

static json_t *due_migrations(Store *store, GError **error)
{
    g_autoptr(json_t) due = known_migrations(store->driver);
    gint64 has_table = 0;
    if (!sql_fetch_integer(store, store->driver->count_migration_tables, NULL, &has_table, error))
        return NULL;
    if (!has_table)
        return g_steal_pointer(&due);

    g_autoptr(SqlRows) applied = sql_query(store, "SELECT name FROM migrations", NULL, error);
    if (!applied)
        return NULL;
    while (sql_next(applied))
        if (json_object_del(due, sql_get_text(applied, 0)) != 0)
            return fail_null(error, ERROR_UNAVAILABLE,
                             "the database was written by a newer version of Assay (it has the "
                             "migration %s) and was left untouched",
                             sql_get_text(applied, 0));
    return g_steal_pointer(&due);
}

static gboolean apply(Store *store, const char *name, const char *file, GError **error)
{
    g_autoptr(GString) sql = g_string_new(resource_get(file, NULL));
    for (const DialectWord *word = store->driver->words; word->word; word++)
        g_string_replace(sql, word->word, word->spelling, 0);
    if (store->driver->run_script(store->connection, sql->str, error))
        return sql_run(store, "INSERT INTO migrations (name) VALUES ($1)",
                       SQL_VALUES(sql_text(name)), error);
    g_prefix_error(error, "migration %s: ", name);
    return FALSE;
}

static gboolean apply_due(Store *store, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(store, error);
    /* Asked again, since another process may have been first. */
    g_autoptr(json_t) due = transaction ? due_migrations(store, error) : NULL;
    if (!due || !sql_run(store, "CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)",
                         NULL, error))
        return FALSE;
    const char *name;
    json_t *file;
    json_object_foreach(due, name, file) {
        if (!apply(store, name, json_string_value(file), error))
            return FALSE;
    }
    return transaction_commit(transaction, error);
}

gboolean store_migrate(Store *store, GError **error)
{
    g_autoptr(json_t) due = due_migrations(store, error);
    return due && store->driver->adopt(store->connection, error) &&
           (json_object_size(due) == 0 || apply_due(store, error));
}
