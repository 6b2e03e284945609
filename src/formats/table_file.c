#include "formats/table_file.h"

#include "base/text.h"
#include "formats/csv_cell.h"
#include "formats/delimited.h"
#include "formats/json_stream.h"

#include <string.h>

enum {
    HEADER_SEARCH_LINES = 100
};

typedef struct {
    const TableShape *shape;
    json_t *columns_by_spelling;
    TableVisitor visit;
    gpointer data;
    json_t *unknown_columns;
    TableRow row;
    GPtrArray *header; /* for each position, the known column or NULL */
    gboolean visitor_failed;
} Reader;

static void reader_clear(Reader *reader)
{
    json_decref(reader->columns_by_spelling);
    json_decref(reader->row.places);
    g_clear_pointer(&reader->header, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

/* "Pushed At", "pushed-at" and "pushedAt" all give "pushedat". */
static char *bare_spelling(const char *heading)
{
    g_autofree char *slug = text_slug(heading);
    GString *bare = g_string_new(slug);
    g_string_replace(bare, "-", "", 0);
    return g_string_free(bare, FALSE);
}

static void learn_spelling(Reader *reader, const char *spelling, const char *column)
{
    g_autofree char *bare = bare_spelling(spelling);
    member_set_text(reader->columns_by_spelling, bare, column);
}

static const char *known_column(const Reader *reader, const char *heading)
{
    g_autofree char *bare = bare_spelling(heading);
    return member_text(reader->columns_by_spelling, bare);
}

static void note_unknown(const Reader *reader, const char *heading)
{
    if (reader->unknown_columns)
        member_set(reader->unknown_columns, heading, json_true());
}

gboolean table_row_blame(const TableRow *row, const char *column, GError **error)
{
    gint64 place = column ? member_integer(row->places, column, 0) : 0;
    if (place > 0)
        g_prefix_error(error, "column %" G_GINT64_FORMAT " (%s): ", place, column);
    else if (column)
        g_prefix_error(error, "member %s: ", column);
    g_prefix_error(error, "%s:%" G_GINT64_FORMAT ": ", row->path, row->line);
    return FALSE;
}

static gboolean visit_cells(Reader *reader, json_t *cells, GError **error)
{
    reader->row.cells = cells;
    return reader->visit(&reader->row, reader->data, error);
}

static gboolean read_object(Reader *reader, json_t *element, GError **error)
{
    if (!json_is_object(element)) {
        g_set_error(error, ASSAY_ERROR, ERROR_INPUT, "each row must be a JSON object");
        return table_row_blame(&reader->row, NULL, error);
    }
    g_autoptr(json_t) cells = json_object();
    const char *heading;
    json_t *value;
    json_object_foreach(element, heading, value) {
        const char *column = known_column(reader, heading);
        g_autofree char *text = json_is_string(value) ? text_trim(json_string_value(value)) : NULL;
        if (!column)
            note_unknown(reader, heading);
        if (!column || json_is_null(value) || (text && !*text))
            continue;
        /* A column's own name outranks an alias of it. */
        if (!json_object_get(cells, column) || text_equal(heading, column))
            member_set(cells, column, text ? json_text(text) : json_incref(value));
    }
    return json_object_size(element) == 0 || visit_cells(reader, cells, error);
}

static gboolean on_json_element(json_t *element, gint64 line, gpointer data, GError **error)
{
    Reader *reader = data;
    reader->row.line = line;
    reader->visitor_failed = !read_object(reader, element, error);
    return !reader->visitor_failed;
}

static gboolean read_header(Reader *reader, const GPtrArray *headings, GError **error)
{
    reader->header = g_ptr_array_new();
    reader->row.places = json_object();
    for (guint i = 0; i < headings->len; i++) {
        const char *heading = headings->pdata[i];
        const char *column = known_column(reader, heading);
        if (column && member_get(reader->row.places, column)) {
            g_set_error(error, ASSAY_ERROR, ERROR_INPUT,
                        "column %u, '%s', is the same column again", i + 1, heading);
            return table_row_blame(&reader->row, column, error);
        }
        if (column)
            member_set(reader->row.places, column, json_integer(i + 1));
        else if (*heading)
            note_unknown(reader, heading);
        g_ptr_array_add(reader->header, (gpointer)column);
    }
    return TRUE;
}

/* As where two files were joined. */
static gboolean repeats_header(const Reader *reader, const GPtrArray *cells)
{
    for (guint i = 0; i < reader->header->len; i++) {
        const char *column = reader->header->pdata[i];
        if (column &&
            (i >= cells->len || !text_equal(known_column(reader, cells->pdata[i]), column)))
            return FALSE;
    }
    return TRUE;
}

static guint count_filled(const GPtrArray *cells)
{
    guint filled = 0;
    for (guint i = 0; i < cells->len; i++)
        filled += !text_is_empty(cells->pdata[i]);
    return filled;
}

static gboolean check_width(const Reader *reader, const GPtrArray *cells, GError **error)
{
    guint width = reader->header->len;
    for (guint i = width; i < cells->len; i++)
        if (!text_is_empty(cells->pdata[i]))
            return fail(
                error, ERROR_INPUT,
                "column %u: the row has more cells than the header's %u; put quotes around a "
                "cell that holds the separator",
                i + 1, width);
    if (cells->len == 1 && width > 2)
        return fail(
            error, ERROR_INPUT,
            "column 1: the line has no separator, where the header has %u columns; if it is "
            "a note, remove it or start it with #",
            width);
    return TRUE;
}

static gboolean on_record(const GPtrArray *cells, gint64 line, gpointer data, GError **error)
{
    Reader *reader = data;
    reader->row.line = line;
    if (!reader->header)
        return read_header(reader, cells, error);
    guint filled = count_filled(cells);
    gboolean is_comment = filled == 1 && *(const char *)cells->pdata[0] == '#';
    if (filled == 0 || is_comment || repeats_header(reader, cells))
        return TRUE;
    if (!check_width(reader, cells, error))
        return table_row_blame(&reader->row, NULL, error);

    g_autoptr(json_t) known = json_object();
    for (guint i = 0; i < MIN(cells->len, reader->header->len); i++) {
        if (!reader->header->pdata[i] || text_is_empty(cells->pdata[i]))
            continue;
        g_autofree char *text = csv_cell_unguard(cells->pdata[i]);
        member_set_text(known, reader->header->pdata[i], text);
    }
    return visit_cells(reader, known, error);
}

typedef struct {
    long offset;
    gint64 line;
    char delimiter;
    guint64 columns; /* a bit for each known one that it names */
    guint filled;
    guint width;
} Header;

static int known_count(const Header *header)
{
    return __builtin_popcountll(header->columns);
}

static void weigh_as_header(const Reader *reader, const GString *text, Header *header)
{
    g_autoptr(GPtrArray) cells = delimited_split(text, header->delimiter);
    const char *const *columns = reader->shape->columns;
    for (guint i = 0; i < cells->len; i++) {
        int place = text_position(known_column(reader, cells->pdata[i]), columns,
                                  g_strv_length((GStrv)columns));
        if (place >= 0)
            header->columns |= G_GUINT64_CONSTANT(1) << (place % 64);
    }
    header->filled = count_filled(cells);
    header->width = cells->len;
}

/* The line, split in whichever way names the most known columns. */
static Header best_split(const Reader *reader, const GString *text, long offset, gint64 line)
{
    Header best = {0};
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        Header header = {offset, line, *delimiter};
        weigh_as_header(reader, text, &header);
        if (known_count(&header) > known_count(&best) ||
            (known_count(&header) == known_count(&best) && header.width > best.width))
            best = header;
    }
    return best;
}

/* A title may hold a column's name, but so may a row of data: "GitHub,Website" under "name,notes".
 * So a later line must also be wider, or name all that the earlier one does. */
static gboolean outranks(const Header *later, const Header *earlier)
{
    return known_count(later) > known_count(earlier) &&
           (later->filled > earlier->filled || (earlier->columns & ~later->columns) == 0);
}

static Header find_header(const Reader *reader, FILE *file)
{
    Header best = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    for (gint64 line = 1; line <= HEADER_SEARCH_LINES; line++) {
        long offset = ftell(file);
        if (!delimited_read_line(file, text))
            break;
        Header header = best_split(reader, text, offset, line);
        if (outranks(&header, &best))
            best = header;
    }
    return best;
}

/* As where JSON was pasted with its Markdown fence, or under a title. 0 when no line begins so. */
static gint64 first_line_of_json(FILE *file)
{
    g_autoptr(GString) text = g_string_new(NULL);
    fseek(file, 0, SEEK_SET);
    for (gint64 line = 1; line <= HEADER_SEARCH_LINES && delimited_read_line(file, text); line++)
        if (g_regex_match_simple("^\\s*(\\[\\s*(\\{|$)|\\{\\s*(\"|$))", text->str, G_REGEX_RAW, 0))
            return line;
    return 0;
}

static gboolean read_delimited(Reader *reader, FILE *file, GError **error)
{
    Header header = find_header(reader, file);
    gboolean is_empty = ftell(file) == 0;
    gint64 json_line = first_line_of_json(file);
    if (json_line > 0 && (header.columns == 0 || json_line <= header.line))
        return fail(error, ERROR_INPUT,
                    "%s:%" G_GINT64_FORMAT
                    ": JSON begins here; remove the text before it, or start that with //",
                    reader->row.path, json_line);
    if (header.columns == 0) {
        g_autofree char *columns = g_strjoinv(", ", (GStrv)reader->shape->columns);
        return fail(error, ERROR_INPUT,
                    "%s:1: %s; a header line must name some of these columns: %s", reader->row.path,
                    is_empty ? "the file is empty" : "no header was found", columns);
    }
    fseek(file, header.offset, SEEK_SET);
    reader->row.delimiter = header.delimiter;
    return delimited_each(file, reader->row.path, header.line, header.delimiter, on_record, reader,
                          error);
}

gboolean table_file_each(FILE *file, const char *path, const TableShape *shape, TableVisitor visit,
                         gpointer data, json_t *unknown_columns, GError **error)
{
    g_auto(Reader) reader = {shape, json_object(), visit, data, unknown_columns, .row.path = path};
    for (const char *const *column = shape->columns; *column; column++)
        learn_spelling(&reader, *column, *column);
    for (const ColumnAlias *alias = shape->aliases; alias && alias->spelling; alias++)
        learn_spelling(&reader, alias->spelling, alias->column);

    g_autoptr(json_t) json_members = json_stream_first_members(file);
    if (!json_members)
        return read_delimited(&reader, file, error);
    if (json_stream_each(file, shape->list_members, on_json_element, &reader, error))
        return TRUE;
    if (!reader.visitor_failed)
        g_prefix_error(error, "%s: ", path);
    return FALSE;
}
