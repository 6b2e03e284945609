#include "formats/text_file.h"

#include "base/encoding.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum {
    LONGEST_CHARACTER = 4
};

static FILE *finish_copy(FILE *copy, GError **error)
{
    g_autoptr(FILE) owned = copy;
    if (fflush(owned) != 0 || ferror(owned) || fseek(owned, 0, SEEK_SET) != 0)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot write a temporary file: %s",
                         g_strerror(errno));
    return g_steal_pointer(&owned);
}

static FILE *seekable_copy(FILE *stream, GError **error)
{
    FILE *copy = file_scratch(error);
    char block[16 * 1024];
    for (size_t got; copy && (got = fread(block, 1, sizeof block, stream)) > 0;)
        fwrite(block, 1, got, copy);
    return copy ? finish_copy(copy, error) : NULL;
}

static FILE *open_seekable(const char *path, GError **error)
{
    if (text_equal(path, "-"))
        return seekable_copy(stdin, error);
    g_autoptr(FILE) file = fopen(path, "rbe");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0)
        return fail_null(error, ERROR_INPUT, "cannot be read: %s", g_strerror(errno));
    if (S_ISDIR(status.st_mode))
        return fail_null(error, ERROR_INPUT, "this is a folder, not a file");
    return S_ISREG(status.st_mode) ? g_steal_pointer(&file) : seekable_copy(file, error);
}

/* Whether the rest of the file can be read as it is, which spares holding it in memory. */
static gboolean is_plain_utf8(FILE *file)
{
    char block[16 * 1024];
    size_t kept = 0;
    for (size_t got; (got = fread(block + kept, 1, sizeof block - kept, file)) > 0;) {
        const char *valid_end;
        g_utf8_validate_len(block, kept + got, &valid_end);
        kept += got - (size_t)(valid_end - block);
        if (kept >= LONGEST_CHARACTER)
            return FALSE;
        memmove(block, valid_end, kept);
    }
    return kept == 0 && !ferror(file);
}

static FILE *decoded_copy(FILE *file, const char *encoding, const char *advice, GError **error)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(fileno(file), FALSE, error);
    if (!mapped)
        return NULL;
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(mapped);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) text = encoding_decode(bytes, encoding, &cause);
    if (!text)
        return fail_null(error, ERROR_INPUT, "%s; %s", cause->message, advice);
    size_t length;
    const char *start = g_bytes_get_data(text, &length);
    if (!g_utf8_validate_len(start, length, NULL))
        return fail_null(error, ERROR_INPUT,
                         "this is not a text file: it holds a NUL byte; if it is UTF-16, %s",
                         advice);
    FILE *copy = file_scratch(error);
    if (copy)
        fwrite(start, 1, length, copy);
    return copy ? finish_copy(copy, error) : NULL;
}

static FILE *open_text(const char *path, const char *encoding, const char *advice, GError **error)
{
    g_autoptr(FILE) file = open_seekable(path, error);
    if (!file)
        return NULL;
    char head[4] = {0};
    gboolean is_marked = encoding_marked(head, fread(head, 1, sizeof head, file)) != NULL;
    if (memcmp(head, "PK\3\4", 4) == 0 || memcmp(head, "\xD0\xCF\x11\xE0", 4) == 0)
        return fail_null(error, ERROR_INPUT,
                         "this is a workbook or an archive, not text; save it as CSV");
    if (!is_marked && !encoding && fseek(file, 0, SEEK_SET) == 0 && is_plain_utf8(file) &&
        fseek(file, 0, SEEK_SET) == 0)
        return g_steal_pointer(&file);
    return decoded_copy(file, encoding, advice, error);
}

static FILE *blame_path(FILE *file, const char *path, GError **error)
{
    if (!file)
        g_prefix_error(error, "%s: ", path);
    return file;
}

FILE *text_file_open(const char *path, GError **error)
{
    return blame_path(open_text(path, NULL, "save it as UTF-8", error), path, error);
}

FILE *text_file_open_as(const char *path, const char *encoding, GError **error)
{
    return blame_path(open_text(path, encoding, ENCODING_ADVICE, error), path, error);
}

static char *read_and_close(FILE *opened, const char *path, size_t max_bytes, GError **error)
{
    g_autoptr(FILE) file = opened;
    g_autoptr(GBytes) content = file ? file_read_rest(file, path, max_bytes, error) : NULL;
    return content ? g_strdup(g_bytes_get_data(content, NULL)) : NULL;
}

char *text_file_read(const char *path, size_t max_bytes, GError **error)
{
    return read_and_close(text_file_open(path, error), path, max_bytes, error);
}

char *text_file_read_as(const char *path, const char *encoding, size_t max_bytes, GError **error)
{
    return read_and_close(text_file_open_as(path, encoding, error), path, max_bytes, error);
}
