#include "formats/sources/osv_dump.h"

#include "base/text.h"

#include <libarchive_on_demand.h>

#define BLOCK_BYTES (64 * 1024)
#define MAX_RECORD_BYTES ((size_t)16 * 1024 * 1024)

typedef struct archive Reader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, archive_read_free)

static Reader *open_zip(const char *path)
{
    Reader *reader = archive_read_new();
    archive_read_support_format_zip(reader);
    if (archive_read_open_filename(reader, path, BLOCK_BYTES) == ARCHIVE_OK)
        return reader;
    archive_read_free(reader);
    return NULL;
}

static json_t *read_record(Reader *reader, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    char block[BLOCK_BYTES];
    la_ssize_t length;
    while ((length = archive_read_data(reader, block, sizeof block)) > 0 &&
           text->len <= MAX_RECORD_BYTES)
        g_string_append_len(text, block, length);
    if (length != 0)
        return fail_null(error, ERROR_INPUT, "it is damaged, or larger than the limit of %zu MiB",
                         MAX_RECORD_BYTES >> 20);
    /* Records quote what strangers wrote, NULs included. */
    g_autoptr(json_t) record =
        json_loadb(text->str, text->len, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    return member_text(record, "id") && member_text(record, "modified")
               ? g_steal_pointer(&record)
               : fail_null(error, ERROR_INPUT, "it is not an OSV record");
}

/* NULL at the end, and on an error. */
static json_t *next_record(Reader *reader, GError **error)
{
    struct archive_entry *entry;
    int status;
    while ((status = archive_read_next_header(reader, &entry)) == ARCHIVE_OK ||
           status == ARCHIVE_WARN) {
        const char *name = archive_entry_pathname(entry);
        if (!name || !g_str_has_suffix(name, ".json") || g_str_has_prefix(name, "__MACOSX/"))
            continue;
        json_t *record = read_record(reader, error);
        g_autofree char *shown = text_printable(name);
        if (!record)
            g_prefix_error(error, "%s: ", shown);
        return record;
    }
    return status == ARCHIVE_EOF
               ? NULL
               : fail_null(error, ERROR_INPUT, "the zip is damaged or ends early");
}

gboolean osv_dump_recognise(const char *path)
{
    g_autoptr(Reader) reader = g_str_has_suffix(path, ".zip") ? open_zip(path) : NULL;
    g_autoptr(json_t) first = reader ? next_record(reader, NULL) : NULL;
    return first != NULL;
}

gboolean osv_dump_each(const char *path, OsvRecordFunc visit, gpointer data, GError **error)
{
    g_autoptr(Reader) reader = open_zip(path);
    if (!reader)
        return fail(error, ERROR_INPUT, "%s cannot be read as a zip", path);
    for (GError *cause = NULL;;) {
        g_autoptr(json_t) record = next_record(reader, &cause);
        if (cause)
            g_propagate_prefixed_error(error, cause, "%s: ", path);
        if (!record || !visit(record, data, error))
            return !record && !cause;
    }
}
