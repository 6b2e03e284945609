#include "store/backup/loader.h"

#include "base/digest.h"
#include "store/backup/cells.h"
#include "store/driver.h"
#include "store/row_counts.h"

#include <string.h>

struct Loader {
    Store *store;
    json_t *tables;
    Transaction *transaction;
    GString *closing_script;
};

static gboolean run_script(const Loader *loader, const char *sql, GError **error)
{
    return loader->store->driver->run_script(loader->store->connection, sql, error);
}

static gboolean check_unused(Store *store, GError **error)
{
    gint64 is_used = FALSE;
    return sql_fetch_integer(store,
                             "SELECT 1 WHERE EXISTS (SELECT 1 FROM record)"
                             " OR EXISTS (SELECT 1 FROM publications)",
                             NULL, &is_used, error) &&
           (!is_used || fail(error, ERROR_CONFLICT,
                             "the destination already holds a registry, and none is ever "
                             "overwritten; choose a new data folder or an empty database"));
}

/* The rows already hold whatever triggers made of them. SQLite cannot switch one off. */
static gboolean drop_sqlite_triggers(Loader *loader, GString *script, GError **error)
{
    g_autoptr(SqlRows) triggers = sql_query(
        loader->store, "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'", NULL, error);
    while (triggers && sql_next(triggers)) {
        g_string_append_printf(script, "DROP TRIGGER \"%s\";", sql_get_text(triggers, 0));
        g_string_append_printf(loader->closing_script, "%s;", sql_get_text(triggers, 1));
    }
    return triggers != NULL;
}

static void prepare_postgres_table(Loader *loader, const json_t *table, GString *script)
{
    const char *name = member_text(table, "name");
    g_string_append_printf(script, "ALTER TABLE \"%s\" DISABLE TRIGGER USER;", name);
    g_string_append_printf(loader->closing_script,
                           "ALTER TABLE \"%s\" ENABLE TRIGGER USER; ANALYZE \"%s\";", name, name);

    /* A key that numbers itself goes on after the highest. Any other has no sequence to set. */
    const json_t *key = member_get(table, "key");
    const char *types = member_text(table, "types");
    const char *column = json_string_value(json_array_get(key, 0));
    if (json_array_size(key) == 1 && types[strlen(types) - 1] == COLUMN_INTEGER)
        g_string_append_printf(
            loader->closing_script,
            "SELECT setval(pg_get_serial_sequence('%s', '%s'), max(\"%s\")) FROM \"%s\";", name,
            column, column, name);
}

static gboolean empty_tables(Loader *loader, GError **error)
{
    g_autoptr(GString) script =
        g_string_new(store_is_postgres(loader->store) ? "DELETE FROM row_counts;" : NULL);
    if (!store_is_postgres(loader->store) && !drop_sqlite_triggers(loader, script, error))
        return FALSE;
    for (size_t i = 0; i < json_array_size(loader->tables); i++) {
        const json_t *table = json_array_get(loader->tables, i);
        if (store_is_postgres(loader->store))
            prepare_postgres_table(loader, table, script);
        g_string_append_printf(script, "DELETE FROM \"%s\";", member_text(table, "name"));
    }
    return run_script(loader, script->str, error);
}

Loader *loader_begin(Store *store, json_t *tables, GError **error)
{
    g_autoptr(Loader) loader = g_new(Loader, 1);
    *loader =
        (Loader){store, json_incref(tables), store_begin_write(store, error), g_string_new(NULL)};
    return loader->transaction && check_unused(store, error) && empty_tables(loader, error)
               ? g_steal_pointer(&loader)
               : NULL;
}

static gboolean insert_each(Store *store, GString *sql, const char *types, const GArray *cells,
                            GError **error)
{
    size_t width = strlen(types);
    for (size_t i = 0; i < width; i++)
        g_string_append_printf(sql, "%s$%zu", i ? ", " : " VALUES (", i + 1);
    g_string_append_c(sql, ')');
    g_autofree SqlValue *values = g_new0(SqlValue, width + 1);
    for (size_t row = 0; row < cells->len; row += width) {
        for (size_t i = 0; i < width; i++)
            values[i] = cell_value(&g_array_index(cells, PageCell, row + i), types[i]);
        if (!sql_run(store, sql->str, values, error))
            return FALSE;
    }
    return TRUE;
}

static void append_element(GString *array, const PageCell *cell, char type)
{
    if (!cell->content) {
        g_string_append(array, "NULL");
        return;
    }
    g_string_append_c(array, '"');
    if (type == COLUMN_BYTES) {
        g_string_append(array, "\\\\x");
        gsize start = array->len;
        g_string_set_size(array, start + 2 * cell->length);
        hex_encode((const guchar *)cell->content, cell->length, array->str + start);
    } else {
        for (const char *at = cell->content; *at; at++) {
            if (*at == '"' || *at == '\\')
                g_string_append_c(array, '\\');
            g_string_append_c(array, *at);
        }
    }
    g_string_append_c(array, '"');
}

static char *column_as_array(const GArray *cells, size_t column, const char *types)
{
    GString *array = g_string_new("{");
    for (size_t i = column, width = strlen(types); i < cells->len; i += width) {
        append_element(array, &g_array_index(cells, PageCell, i), types[column]);
        g_string_append_c(array, i + width < cells->len ? ',' : '}');
    }
    return g_string_free(array, FALSE);
}

static const char *postgres_type(char type)
{
    switch (type) {
    case COLUMN_INTEGER:
        return "bigint";
    case COLUMN_REAL:
        return "float8";
    case COLUMN_BYTES:
        return "bytea";
    default:
        return "text";
    }
}

/* One journey to the server for the page, with an array for each column. */
static gboolean insert_together(Store *store, GString *sql, const char *types, const GArray *cells,
                                GError **error)
{
    size_t width = strlen(types);
    g_auto(GStrv) arrays = g_new0(char *, width + 1);
    g_autofree SqlValue *values = g_new0(SqlValue, width + 1);
    for (size_t i = 0; i < width; i++) {
        g_string_append_printf(sql, "%s$%zu::%s[]", i ? ", " : " SELECT * FROM unnest(", i + 1,
                               postgres_type(types[i]));
        arrays[i] = column_as_array(cells, i, types);
        values[i] = sql_text(arrays[i]);
    }
    g_string_append_c(sql, ')');
    return sql_run(store, sql->str, values, error);
}

gboolean loader_add_page(const json_t *table, GBytes *page, gpointer data, GError **error)
{
    Store *store = ((Loader *)data)->store;
    const char *types = member_text(table, "types");
    g_autoptr(GArray) cells = page_cells(page, strlen(types), error);
    g_autofree char *columns = column_list(member_get(table, "columns"));
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "INSERT INTO \"%s\" (%s)", member_text(table, "name"), columns);
    return cells && (store_is_postgres(store) ? insert_together : insert_each)(store, sql, types,
                                                                               cells, error);
}

gboolean loader_finish(Loader *loader, GError **error)
{
    return run_script(loader, loader->closing_script->str, error) &&
           row_counts_complete(loader->store, error) &&
           transaction_commit(loader->transaction, error);
}

void loader_free(Loader *loader)
{
    if (!loader)
        return;
    transaction_end(loader->transaction);
    g_string_free(loader->closing_script, TRUE);
    json_decref(loader->tables);
    g_free(loader);
}
