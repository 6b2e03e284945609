#include "app/backup/frames.h"

#include "app/backup/whole_file.h"
#include "base/digest.h"
#include "base/json_write.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#define ANY_FIRST_LINE "Assay backup "
#define FIRST_LINE ANY_FIRST_LINE "1\n"

enum {
    DIGEST_LENGTH = sizeof(Digest) - 1,
    MAX_FRAME_BYTES = 1 << 30,
    MAX_ZLIB_RATIO = 1032,
};

struct FrameWriter {
    WholeFile *file;
    Hasher *hasher;
    gint64 size;
};

static gboolean put(FrameWriter *writer, const void *bytes, size_t length, GError **error)
{
    hasher_add(writer->hasher, bytes, length);
    writer->size += (gint64)length;
    return whole_file_write(writer->file, bytes, length, error);
}

FrameWriter *frame_writer_new(const char *path, GError **error)
{
    g_autoptr(FrameWriter) writer = g_new(FrameWriter, 1);
    *writer = (FrameWriter){whole_file_begin(path, error), hasher_new()};
    return writer->file && put(writer, FIRST_LINE, strlen(FIRST_LINE), error)
               ? g_steal_pointer(&writer)
               : NULL;
}

gboolean frame_write(FrameWriter *writer, FrameKind kind, GBytes *content, GError **error)
{
    gsize length;
    const Bytef *bytes = g_bytes_get_data(content, &length);
    uLongf packed_length = compressBound(length);
    g_autofree Bytef *packed = length <= MAX_FRAME_BYTES ? g_malloc(packed_length) : NULL;
    if (!packed || compress2(packed, &packed_length, bytes, length, Z_BEST_SPEED) != Z_OK)
        return fail(error, ERROR_UNAVAILABLE, "cannot compress %zu bytes at once", length);
    const char letter = (char)kind;
    const guint32 lengths[] = {GUINT32_TO_BE((guint32)length),
                               GUINT32_TO_BE((guint32)packed_length)};
    return put(writer, &letter, 1, error) && put(writer, lengths, sizeof lengths, error) &&
           put(writer, packed, packed_length, error);
}

gboolean frame_write_json(FrameWriter *writer, FrameKind kind, const json_t *content,
                          GError **error)
{
    char *text = json_write(content, JSON_STYLE_COMPACT);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return frame_write(writer, kind, bytes, error);
}

gboolean frame_writer_finish(FrameWriter *writer, gint64 *size, GError **error)
{
    g_autoptr(json_t) nothing = json_object();
    if (!frame_write_json(writer, FRAME_END, nothing, error))
        return FALSE;
    *size = writer->size + DIGEST_LENGTH;
    return whole_file_write(writer->file, hasher_finish(writer->hasher).hex, DIGEST_LENGTH,
                            error) &&
           whole_file_finish(writer->file, error);
}

void frame_writer_free(FrameWriter *writer)
{
    if (!writer)
        return;
    whole_file_free(writer->file);
    hasher_free(writer->hasher);
    g_free(writer);
}

static gboolean begins_with(FILE *file, const char *start)
{
    char line[sizeof FIRST_LINE] = "";
    return fseeko(file, 0, SEEK_SET) == 0 && fread(line, strlen(start), 1, file) == 1 &&
           strcmp(line, start) == 0;
}

gboolean file_is_backup(const char *path)
{
    g_autoptr(FILE) file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    return file && begins_with(file, ANY_FIRST_LINE);
}

static gboolean matches_digest(FILE *file, gint64 size)
{
    g_autoptr(Hasher) hasher = hasher_new();
    char block[64 * 1024];
    if (fseeko(file, 0, SEEK_SET) != 0)
        return FALSE;
    for (gint64 left = size - DIGEST_LENGTH; left > 0; left -= (gint64)sizeof block) {
        size_t length = MIN((size_t)left, sizeof block);
        if (fread(block, length, 1, file) != 1)
            return FALSE;
        hasher_add(hasher, block, length);
    }
    return fread(block, DIGEST_LENGTH, 1, file) == 1 &&
           memcmp(block, hasher_finish(hasher).hex, DIGEST_LENGTH) == 0;
}

FrameReader *frame_reader_open(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail_null(error, ERROR_INPUT, "%s is not a file that `assay backup` wrote", path);
    g_autoptr(FrameReader) reader = g_new0(FrameReader, 1);
    reader->file = fopen(path, "rbe");
    if (!reader->file || fstat(fileno(reader->file), &status) != 0)
        return fail_null(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    reader->size = status.st_size;
    reader->at = strlen(FIRST_LINE);

    if (!begins_with(reader->file, ANY_FIRST_LINE))
        return fail_null(error, ERROR_INPUT, "%s is not a file that `assay backup` wrote", path);
    if (!matches_digest(reader->file, reader->size))
        return fail_null(error, ERROR_INPUT,
                         "%s is cut off or altered: it does not match its checksum", path);
    if (!begins_with(reader->file, FIRST_LINE))
        return fail_null(error, ERROR_UNAVAILABLE, "%s was written by a newer version of Assay",
                         path);
    return frame_reader_next(reader, error) ? g_steal_pointer(&reader) : NULL;
}

static GBytes *read_content(FrameReader *reader)
{
    guint32 lengths[2];
    if (fread(lengths, sizeof lengths, 1, reader->file) != 1)
        return NULL;
    uLongf length = GUINT32_FROM_BE(lengths[0]), packed_length = GUINT32_FROM_BE(lengths[1]);
    reader->at += (gint64)(1 + sizeof lengths + packed_length);
    if (reader->at > reader->size || length > MIN(MAX_FRAME_BYTES, packed_length * MAX_ZLIB_RATIO))
        return NULL;
    g_autofree Bytef *packed = g_malloc(packed_length + 1);
    g_autofree Bytef *content = g_malloc(length + 1);
    if (fread(packed, packed_length, 1, reader->file) != 1 ||
        uncompress(content, &length, packed, packed_length) != Z_OK)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&content), length);
}

gboolean frame_reader_next(FrameReader *reader, GError **error)
{
    g_clear_pointer(&reader->content, g_bytes_unref);
    reader->kind = (FrameKind)fgetc(reader->file);
    reader->content = read_content(reader);
    return reader->content || fail(error, ERROR_INPUT, "the backup is damaged");
}

json_t *frame_reader_json(const FrameReader *reader, GError **error)
{
    gsize length;
    const char *text = g_bytes_get_data(reader->content, &length);
    g_autoptr(json_t) content = length > 0 ? json_parse(text, (gssize)length, NULL) : NULL;
    return json_is_object(content) ? g_steal_pointer(&content)
                                   : fail_null(error, ERROR_INPUT, "the backup is damaged");
}

void frame_reader_free(FrameReader *reader)
{
    if (!reader)
        return;
    if (reader->file)
        fclose(reader->file);
    g_clear_pointer(&reader->content, g_bytes_unref);
    g_free(reader);
}
