#include "store/migrate.h"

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

json_t *migration_names(void)
{
    json_t *names = json_array();
    g_auto(GStrv) files = resource_list("migrations");
    for (char **file = files; *file; file++) {
        g_autofree char *name = g_strndup(*file, strcspn(*file, "."));
        if (!json_list_has(names, name))
            json_array_append_new(names, json_text(name));
    }
    return names;
}

static gboolean refuse_newer(const char *what, const char *migration, GError **error)
{
    return fail(error, ERROR_UNAVAILABLE,
                "%s was written by a newer version of Assay (it has the migration %s) and was "
                "left untouched",
                what, migration);
}

gboolean migrations_check_known(const json_t *names, const char *what, GError **error)
{
    g_autoptr(json_t) known = migration_names();
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name || !json_list_has(known, name))
            return refuse_newer(what, name ? name : "without a name", error);
    }
    return TRUE;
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
        if (json_object_del(due, sql_get_text(applied, 0)) != 0) {
            refuse_newer("the database", sql_get_text(applied, 0), error);
            return NULL;
        }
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

/* Of those in the list `only`, unless that is NULL. */
static gboolean apply_due(Store *store, const json_t *only, GError **error)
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
        if ((!only || json_list_has(only, name)) &&
            !apply(store, name, json_string_value(file), error))
            return FALSE;
    }
    return transaction_commit(transaction, error);
}

gboolean store_is_newer(Store *store, GError **error)
{
    g_autoptr(SqlRows) applied = sql_query(store, "SELECT name FROM migrations", NULL, NULL);
    g_autoptr(json_t) names = json_array();
    while (applied && sql_next(applied))
        json_array_append_new(names, json_text(sql_get_text(applied, 0)));
    return !migrations_check_known(names, "the database", error);
}

gboolean store_migrate(Store *store, GError **error)
{
    g_autoptr(json_t) due = due_migrations(store, error);
    return due && store->driver->adopt(store->connection, error) &&
           (json_object_size(due) == 0 || apply_due(store, NULL, error));
}

Store *store_open_in_format(const json_t *names, GError **error)
{
    g_autoptr(Store) store = store_connect("", error);
    return store && apply_due(store, names, error) ? g_steal_pointer(&store) : NULL;
}
