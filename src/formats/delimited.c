#include "formats/delimited.h"

#include "base/text.h"

#include <csv.h>

enum {
    MAX_RECORD_BYTES = 1024 * 1024
};

typedef struct {
    struct csv_parser csv;
    GPtrArray *cells;
    gboolean is_complete;
} Splitter;

static void splitter_init(Splitter *splitter, char delimiter)
{
    *splitter = (Splitter){.cells = g_ptr_array_new_with_free_func(g_free)};
    csv_init(&splitter->csv, CSV_STRICT);
    csv_set_delim(&splitter->csv, (unsigned char)delimiter);
}

static void splitter_clear(Splitter *splitter)
{
    csv_free(&splitter->csv);
    g_ptr_array_unref(splitter->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Splitter, splitter_clear)

static void on_cell(void *bytes, size_t length, void *data)
{
    g_autofree char *cell = length > 0 ? g_utf8_make_valid(bytes, (gssize)length) : g_strdup("");
    g_ptr_array_add(((Splitter *)data)->cells, text_trim(cell));
}

static void on_record(G_GNUC_UNUSED int terminator, void *data)
{
    ((Splitter *)data)->is_complete = TRUE;
}

/* Strict within a quoted cell, where a stray quote would swallow its neighbours, and lenient in a
 * bare one such as: 5" disk. */
static gboolean splitter_feed(Splitter *splitter, const GString *line)
{
    struct csv_parser *csv = &splitter->csv;
    for (size_t at = 0; at < line->len;) {
        at += csv_parse(csv, line->str + at, line->len - at, on_cell, on_record, splitter);
        if (at == line->len)
            break;
        if (csv->quoted)
            return FALSE;
        csv_set_opts(csv, 0);
        csv_parse(csv, line->str + at++, 1, on_cell, on_record, splitter);
        csv_set_opts(csv, CSV_STRICT);
    }
    return TRUE;
}

gboolean delimited_read_line(FILE *file, GString *line)
{
    g_string_truncate(line, 0);
    int byte = EOF;
    while (line->len <= MAX_RECORD_BYTES && (byte = getc_unlocked(file)) != EOF && byte != '\n' &&
           byte != '\r')
        g_string_append_c(line, (char)byte);
    if (byte == '\r' && (byte = getc_unlocked(file)) != '\n') {
        ungetc(byte, file);
        byte = '\n';
    }
    if (byte == EOF && line->len == 0)
        return FALSE;
    g_string_append_c(line, '\n');
    return TRUE;
}

GPtrArray *delimited_split(const GString *line, char delimiter)
{
    g_auto(Splitter) splitter;
    splitter_init(&splitter, delimiter);
    if (!splitter_feed(&splitter, line) || !splitter.is_complete)
        g_ptr_array_set_size(splitter.cells, 0);
    return g_ptr_array_ref(splitter.cells);
}

static gboolean complain(const Splitter *splitter, const char *path, gint64 line, const char *cause,
                         GError **error)
{
    return fail(error, ERROR_INPUT, "%s:%" G_GINT64_FORMAT ": column %u: %s", path, line,
                splitter->cells->len + 1, cause);
}

gboolean delimited_each(FILE *file, const char *path, gint64 line, char delimiter,
                        RecordVisitor visit, gpointer data, GError **error)
{
    g_auto(Splitter) splitter;
    splitter_init(&splitter, delimiter);
    g_autoptr(GString) text = g_string_new(NULL);
    gint64 first_line = line;
    size_t record_bytes = 0;
    for (; delimited_read_line(file, text); line++) {
        record_bytes += text->len;
        if (record_bytes > MAX_RECORD_BYTES)
            return complain(&splitter, path, first_line,
                            "the row is longer than the limit of 1 MiB; is a quote left open?",
                            error);
        if (!splitter_feed(&splitter, text))
            return complain(&splitter, path, first_line,
                            "a quote is left open, or one within a quoted cell is not doubled",
                            error);
        if (splitter.csv.quoted)
            continue;
        if (splitter.is_complete && !visit(splitter.cells, first_line, data, error))
            return FALSE;
        g_ptr_array_set_size(splitter.cells, 0);
        splitter.is_complete = FALSE;
        first_line = line + 1;
        record_bytes = 0;
    }
    if (splitter.csv.quoted)
        return complain(&splitter, path, first_line, "a quote is opened and never closed", error);
    return !ferror(file) || fail(error, ERROR_UNAVAILABLE, "%s could not be read to its end", path);
}
