#include "base/json_write.h"
#include "base/text_append.h"
#include "store/driver.h"
#include "store/entry_bulk.h"
#include "store/entry_tally.h"

#include <string.h>

enum {
    USUAL_CELLS = 32
};

typedef struct {
    gssize start; /* in `content`; -1 for NULL */
    size_t length;
} Cell;

struct SqlRows {
    GString *content; /* every cell, each followed by a NUL */
    GArray *cells;
    guint width;
    guint next_row; /* the index of its first cell */
};

void sql_rows_set_width(SqlRows *rows, int columns)
{
    rows->width = (guint)columns;
}

void sql_rows_add_cell(SqlRows *rows, const void *content, size_t length)
{
    Cell cell = {content ? (gssize)rows->content->len : -1, length};
    g_array_append_val(rows->cells, cell);
    if (!content)
        return;
    text_append(rows->content, content, length);
    g_string_append_c(rows->content, '\0');
}

void sql_rows_add_integer(SqlRows *rows, gint64 value)
{
    size_t start = rows->content->len;
    json_append_integer(rows->content, value);
    g_array_append_vals(rows->cells, &(Cell){(gssize)start, rows->content->len - start}, 1);
    g_string_append_c(rows->content, '\0');
}

void sql_rows_free(SqlRows *rows)
{
    if (!rows)
        return;
    g_string_free(rows->content, TRUE);
    g_array_unref(rows->cells);
    g_free(rows);
}

/* Most text is ASCII, and this loop is vectorised where GLib's is not. */
static gboolean is_utf8(const char *text)
{
    size_t length = strlen(text);
    guchar bits = 0;
    for (size_t i = 0; i < length; i++)
        bits |= (guchar)text[i];
    return bits < 0x80 || g_utf8_validate_len(text, length, NULL);
}

/* PostgreSQL refuses such text and SQLite keeps it; both must answer alike. */
static gboolean check_text(const SqlValue *values, GError **error)
{
    for (const SqlValue *value = values; value && value->type != SQL_END; value++)
        if (value->type == SQL_TEXT && !is_utf8(value->data))
            return fail(error, ERROR_INPUT, "some of the text given is not UTF-8");
    return TRUE;
}

static gboolean execute(Store *store, const char *sql, const SqlValue *values, SqlRows *rows,
                        GError **error)
{
    static const SqlValue none[] = {{SQL_END}};
    return check_text(values, error) &&
           store->driver->execute(store->connection, sql, values ? values : none, rows,
                                  &store->changes, error);
}

gboolean sql_send(Store *store, const char *sql, const SqlValue *values, GError **error)
{
    if (!store->is_writing || !store->driver->send || !values)
        return execute(store, sql, values, NULL, error);
    return check_text(values, error) && store->driver->send(store->connection, sql, values, error);
}

gboolean sql_control(Store *store, const char *sql, GError **error)
{
    WriterMemory *memory = &store->memory;
    if (g_str_has_prefix(sql, "ROLLBACK")) {
        g_clear_pointer(&memory->tallies, json_decref);
        g_clear_pointer(&memory->held_words, g_array_unref);
        memory->is_replaying = memory->owes_move = FALSE;
    }
    if (!entry_tally_flush(store, error))
        return FALSE;
    memory->record_head = 0;
    memory->last_point.first_row = 0;
    memory->has_noted_naming = FALSE;
    if (g_str_equal(sql, "COMMIT") || g_str_equal(sql, "ROLLBACK")) {
        if (!entry_bulk_finish(store, g_str_equal(sql, "COMMIT"), error))
            return FALSE;
        g_free(memory->presence);
        *memory = (WriterMemory){0};
    }
    return store->driver->run_script(store->connection, sql, error);
}

gboolean sql_run(Store *store, const char *sql, const SqlValue *values, GError **error)
{
    return execute(store, sql, values, NULL, error);
}

gint64 sql_changes(const Store *store)
{
    return store->changes;
}

SqlRows *sql_query(Store *store, const char *sql, const SqlValue *values, GError **error)
{
    g_autoptr(SqlRows) rows = g_new0(SqlRows, 1);
    rows->content = g_string_new(NULL);
    rows->cells = g_array_sized_new(FALSE, FALSE, sizeof(Cell), USUAL_CELLS);
    return execute(store, sql, values, rows, error) ? g_steal_pointer(&rows) : NULL;
}

gboolean sql_fetch_integer(Store *store, const char *sql, const SqlValue *values, gint64 *result,
                           GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(store, sql, values, error);
    if (rows && sql_next(rows) && !sql_is_null(rows, 0))
        *result = sql_get_integer(rows, 0);
    return rows != NULL;
}

gboolean sql_fetch_text(Store *store, const char *sql, const SqlValue *values, char **result,
                        GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(store, sql, values, error);
    if (rows && sql_next(rows) && !sql_is_null(rows, 0))
        *result = g_strdup(sql_get_text(rows, 0));
    return rows != NULL;
}

gint64 sql_row_count(const SqlRows *rows)
{
    return rows->width > 0 ? rows->cells->len / rows->width : 0;
}

gboolean sql_next(SqlRows *rows)
{
    if (rows->next_row >= rows->cells->len)
        return FALSE;
    rows->next_row += rows->width;
    return TRUE;
}

static const Cell *cell_at(const SqlRows *rows, int column)
{
    g_assert(rows->next_row > 0 && (guint)column < rows->width);
    return &g_array_index(rows->cells, Cell, rows->next_row - rows->width + (guint)column);
}

gboolean sql_is_null(const SqlRows *rows, int column)
{
    return cell_at(rows, column)->start < 0;
}

const char *sql_get_text(const SqlRows *rows, int column)
{
    const Cell *cell = cell_at(rows, column);
    return cell->start < 0 ? NULL : rows->content->str + cell->start;
}

gint64 sql_get_integer(const SqlRows *rows, int column)
{
    const char *text = sql_get_text(rows, column);
    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

GBytes *sql_get_bytes(const SqlRows *rows, int column)
{
    size_t length = cell_at(rows, column)->length;
    const char *content = sql_get_text(rows, column);
    return g_bytes_new_take(g_memdup2(content ? content : "", length + 1), length);
}

json_t *sql_get_json(const SqlRows *rows, int column, GError **error)
{
    const char *text = sql_get_text(rows, column);
    json_t *value = json_loads(text ? text : "null", JSON_DECODE_ANY, NULL);
    return value ? value : fail_null(error, ERROR_UNAVAILABLE, "the database holds damaged JSON");
}
