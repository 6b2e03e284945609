#include "store/backup/cells.h"

#include <string.h>

void page_add_cell(GByteArray *page, const SqlRows *rows, int column)
{
    g_autoptr(GBytes) cell = sql_is_null(rows, column) ? NULL : sql_get_bytes(rows, column);
    gsize length = cell ? g_bytes_get_size(cell) : CELL_NULL;
    guint32 prefix = GUINT32_TO_BE((guint32)length);
    g_byte_array_append(page, (const guint8 *)&prefix, sizeof prefix);
    if (!cell)
        return;
    g_byte_array_append(page, g_bytes_get_data(cell, NULL), (guint)length);
    g_byte_array_append(page, (const guint8 *)"", 1);
}

GArray *page_cells(GBytes *page, size_t width, GError **error)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(PageCell));
    gsize size, at = 0;
    const char *bytes = g_bytes_get_data(page, &size);
    for (guint32 prefix; size - at >= sizeof prefix;) {
        memcpy(&prefix, bytes + at, sizeof prefix);
        size_t start = at + sizeof prefix, length = GUINT32_FROM_BE(prefix);
        gboolean is_null = length == CELL_NULL;
        if (!is_null && (length >= size - start || bytes[start + length] != '\0'))
            break;
        PageCell cell = {is_null ? NULL : bytes + start, is_null ? 0 : length};
        g_array_append_val(cells, cell);
        at = is_null ? start : start + length + 1;
    }
    if (at != size || cells->len == 0 || cells->len % width != 0)
        return fail_null(error, ERROR_INPUT, "a page of rows is damaged");
    return g_steal_pointer(&cells);
}

SqlValue cell_value(const PageCell *cell, char type)
{
    if (!cell->content || type == COLUMN_TEXT)
        return sql_text(cell->content);
    if (type == COLUMN_BYTES)
        return sql_bytes(cell->content, cell->length);
    return type == COLUMN_REAL ? sql_real(g_ascii_strtod(cell->content, NULL))
                               : sql_integer(g_ascii_strtoll(cell->content, NULL, 10));
}

char *column_list(const json_t *names)
{
    g_autofree char *joined = json_list_join(names, "\", \"");
    return g_strconcat("\"", joined, "\"", NULL);
}
