#include "store/backup/tables.h"

#include "store/backup/cells.h"
#include "store/migrate.h"

#include <string.h>

enum {
    ROWS_IN_PAGE = 500,
    BYTES_IN_PAGE = 4 * 1024 * 1024,
    MOST_KEY_COLUMNS = 8,
};

static ColumnType type_declared_as(const char *declared)
{
    if (strstr(declared, "INT"))
        return COLUMN_INTEGER;
    if (strstr(declared, "DOUBLE"))
        return COLUMN_REAL;
    return strstr(declared, "BLOB") ? COLUMN_BYTES : COLUMN_TEXT;
}

static json_t *describe_table(Store *model, const char *name, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        model, "SELECT name, upper(type), pk FROM pragma_table_info($1) ORDER BY pk, name",
        SQL_VALUES(sql_text(name)), error);
    if (!rows)
        return NULL;
    g_autoptr(json_t) columns = json_array();
    g_autoptr(json_t) key = json_array();
    g_autoptr(GString) types = g_string_new(NULL);
    while (sql_next(rows)) {
        json_array_append_new(columns, json_text(sql_get_text(rows, 0)));
        g_string_append_c(types, (char)type_declared_as(sql_get_text(rows, 1)));
        if (sql_get_integer(rows, 2) > 0)
            json_array_append_new(key, json_text(sql_get_text(rows, 0)));
    }
    if (json_array_size(key) == 0 || json_array_size(key) > MOST_KEY_COLUMNS)
        return fail_null(error, ERROR_UNAVAILABLE, "the table %s has no primary key to be read by",
                         name);
    return json_pack("{ss sO ss sO}", "name", name, "columns", columns, "types", types->str, "key",
                     key);
}

json_t *tables_of_format(const json_t *migrations, GError **error)
{
    g_autoptr(Store) model = store_open_in_format(migrations, error);
    g_autoptr(SqlRows) names =
        model ? sql_query(model,
                          "SELECT name FROM pragma_table_list WHERE type = 'table'"
                          " AND name NOT GLOB 'sqlite_*' AND name <> 'migrations' ORDER BY name",
                          NULL, error)
              : NULL;
    if (!names)
        return NULL;
    g_autoptr(json_t) tables = json_array();
    while (sql_next(names))
        if (json_array_append_new(tables, describe_table(model, sql_get_text(names, 0), error)) !=
            0)
            return NULL;
    return g_steal_pointer(&tables);
}

/* A walk through one table. The columns of its key come last. */
typedef struct {
    Store *store;
    const json_t *table;
    const char *types;
    size_t width;
    GBytes *page;  /* the one before; NULL at first */
    GArray *cells; /* its PageCells */
} Walk;

static void walk_clear(Walk *walk)
{
    g_clear_pointer(&walk->cells, g_array_unref);
    g_clear_pointer(&walk->page, g_bytes_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

static SqlRows *query_next(const Walk *walk, const char *selected, int limit, GError **error)
{
    g_autofree char *key = column_list(member_get(walk->table, "key"));
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "SELECT %s FROM \"%s\"", selected, member_text(walk->table, "name"));
    SqlValue values[MOST_KEY_COLUMNS + 2] = {sql_integer(limit)};
    if (walk->cells) {
        g_string_append_printf(sql, " WHERE (%s) > (", key);
        size_t count = 1;
        for (size_t left = json_array_size(member_get(walk->table, "key")); left > 0; left--) {
            values[count++] =
                cell_value(&g_array_index(walk->cells, PageCell, walk->cells->len - left),
                           walk->types[walk->width - left]);
            g_string_append_printf(sql, "$%zu%s", count, left > 1 ? ", " : ")");
        }
    }
    g_string_append_printf(sql, " ORDER BY %s LIMIT $1", key);
    return sql_query(walk->store, sql->str, values, error);
}

/* Stored files may be large, so their sizes are asked for first. */
static gboolean count_rows_that_fit(const Walk *walk, int *count, GError **error)
{
    *count = ROWS_IN_PAGE;
    if (!strchr(walk->types, COLUMN_BYTES))
        return TRUE;
    g_autoptr(GString) size = g_string_new("0");
    const json_t *columns = member_get(walk->table, "columns");
    for (size_t i = 0; i < walk->width; i++)
        if (walk->types[i] == COLUMN_BYTES)
            g_string_append_printf(size, " + coalesce(length(\"%s\"), 0)",
                                   json_string_value(json_array_get(columns, i)));
    g_autoptr(SqlRows) sizes = query_next(walk, size->str, ROWS_IN_PAGE, error);
    *count = 0;
    for (gint64 total = 0; sizes && total < BYTES_IN_PAGE && sql_next(sizes); ++*count)
        total += sql_get_integer(sizes, 0);
    return sizes != NULL;
}

/* Empty after the last row. */
static GBytes *next_page(const Walk *walk, GError **error)
{
    int count;
    g_autofree char *columns = column_list(member_get(walk->table, "columns"));
    g_autoptr(SqlRows) rows =
        count_rows_that_fit(walk, &count, error) ? query_next(walk, columns, count, error) : NULL;
    if (!rows)
        return NULL;
    GByteArray *page = g_byte_array_new();
    while (sql_next(rows))
        for (int column = 0; column < (int)walk->width; column++)
            page_add_cell(page, rows, column);
    return g_byte_array_free_to_bytes(page);
}

gboolean table_each_page(Store *store, const json_t *table, PageVisitor visit, gpointer data,
                         GError **error)
{
    const char *types = member_text(table, "types");
    g_auto(Walk) walk = {store, table, types, strlen(types)};
    for (;;) {
        g_autoptr(GBytes) page = next_page(&walk, error);
        if (!page || g_bytes_get_size(page) == 0)
            return page != NULL;
        walk_clear(&walk);
        walk.page = g_bytes_ref(page);
        walk.cells = page_cells(page, walk.width, error);
        if (!walk.cells || !visit(table, page, data, error))
            return FALSE;
    }
}
