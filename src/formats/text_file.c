#include "formats/text_file.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* Western text has no such run of bytes above 127; Big5, GBK and Cyrillic code pages do. */
enum {
    FOREIGN_RUN_BYTES = 6
};

typedef struct {
    const char *name;
    const char *mark;
    size_t mark_length;
} Encoding;

static const Encoding marked_encodings[] = {
    {"UTF-32LE", "\xFF\xFE\0\0", 4}, {"UTF-32BE", "\0\0\xFE\xFF", 4}, {"UTF-16LE", "\xFF\xFE", 2},
    {"UTF-16BE", "\xFE\xFF", 2},     {"UTF-8", "\xEF\xBB\xBF", 3},
};

typedef struct {
    gint64 characters;    /* well-formed ones beyond ASCII */
    gint64 invalid_bytes; /* as UTF-8 */
    gint64 first_invalid_line;
    int longest_run;
    gboolean has_nul;
} Census;

/* Reads the rest of the UTF-8 sequence that `first` begins, as far as it goes. */
static int count_sequence(FILE *file, int first, Census *census)
{
    char bytes[7] = {(char)first};
    int length = 1;
    while (length < g_utf8_skip[first]) {
        int next = getc_unlocked(file);
        if ((next & 0xC0) != 0x80 || next == EOF) {
            ungetc(next, file);
            break;
        }
        bytes[length++] = (char)next;
    }
    if (g_utf8_validate(bytes, length, NULL))
        census->characters++;
    else
        census->invalid_bytes += length;
    return length;
}

static Census take_census(FILE *file)
{
    Census census = {0};
    gint64 line = 1;
    int run = 0;
    for (int byte; !census.has_nul && (byte = getc_unlocked(file)) != EOF;) {
        line += byte == '\n';
        census.has_nul = byte == '\0';
        run = byte < 0x80 || byte == 0xA0 ? 0 : run;
        if (byte < 0x80)
            continue;
        run += count_sequence(file, byte, &census);
        census.longest_run = MAX(census.longest_run, run);
        if (census.invalid_bytes > 0 && census.first_invalid_line == 0)
            census.first_invalid_line = line;
    }
    return census;
}

static gboolean detect_encoding(FILE *file, Encoding *found, GError **error)
{
    char head[4] = {1, 1, 1, 1};
    size_t length = fread(head, 1, sizeof head, file);
    for (size_t i = 0; i < G_N_ELEMENTS(marked_encodings); i++) {
        *found = marked_encodings[i];
        if (length >= found->mark_length && memcmp(head, found->mark, found->mark_length) == 0)
            return TRUE;
    }
    if (!head[0] == !head[2] && !head[1] == !head[3] && !head[0] != !head[1]) {
        *found = (Encoding){head[0] ? "UTF-16LE" : "UTF-16BE"};
        return TRUE;
    }

    fseek(file, 0, SEEK_SET);
    Census census = take_census(file);
    if (memcmp(head, "PK\3\4", 4) == 0 || memcmp(head, "\xD0\xCF\x11\xE0", 4) == 0)
        return fail(error, ERROR_INPUT,
                    "this is a workbook or an archive, not text; save it as CSV");
    if (census.has_nul)
        return fail(error, ERROR_INPUT, "this is not a text file: it holds a NUL byte");
    if (census.invalid_bytes > 0 &&
        (census.characters >= census.invalid_bytes || census.longest_run >= FOREIGN_RUN_BYTES))
        return fail(error, ERROR_INPUT,
                    "line %" G_GINT64_FORMAT
                    ": the text is neither UTF-8, UTF-16 nor Windows-1252; save the file as UTF-8",
                    census.first_invalid_line);
    *found = (Encoding){census.invalid_bytes > 0 ? "WINDOWS-1252" : "UTF-8"};
    return TRUE;
}

static gboolean convert(GIConv converter, FILE *from, FILE *to, gint64 *line)
{
    char input[16 * 1024];
    char output[4 * sizeof input];
    gsize left = 0;
    for (size_t got; (got = fread(input + left, 1, sizeof input - left, from)) > 0;) {
        char *source = input;
        char *target = output;
        gsize room = sizeof output;
        left += got;
        /* EINVAL is a character cut by the end of the block, which the next block completes. */
        gboolean valid =
            g_iconv(converter, &source, &left, &target, &room) != (gsize)-1 || errno == EINVAL;
        for (const char *at = output; at < target; at++) {
            if (!*at)
                return FALSE;
            *line += *at == '\n';
        }
        if (!valid)
            return FALSE;
        fwrite(output, 1, (size_t)(target - output), to);
        memmove(input, source, left);
    }
    return left == 0;
}

static FILE *finish_copy(FILE *copy, GError **error)
{
    g_autoptr(FILE) owned = copy;
    if (fflush(owned) != 0 || ferror(owned) || fseek(owned, 0, SEEK_SET) != 0)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot write a temporary file: %s",
                         g_strerror(errno));
    return g_steal_pointer(&owned);
}

static FILE *as_utf8(FILE *file, const Encoding *encoding, GError **error)
{
    g_autoptr(FILE) copy = file_scratch(error);
    if (!copy)
        return NULL;
    GIConv converter = g_iconv_open("UTF-8", encoding->name);
    if (GPOINTER_TO_SIZE(converter) == (gsize)-1)
        return fail_null(error, ERROR_UNAVAILABLE, "this system cannot read %s", encoding->name);
    gint64 line = 1;
    gboolean converted = convert(converter, file, copy, &line);
    g_iconv_close(converter);
    if (!converted)
        return fail_null(error, ERROR_INPUT,
                         "line %" G_GINT64_FORMAT ": not valid %s text; save the file as UTF-8",
                         line, encoding->name);
    return finish_copy(g_steal_pointer(&copy), error);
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

static FILE *open_text(const char *path, GError **error)
{
    g_autoptr(FILE) file = open_seekable(path, error);
    Encoding encoding;
    if (!file || !detect_encoding(file, &encoding, error))
        return NULL;
    if (ferror(file) || fseek(file, (long)encoding.mark_length, SEEK_SET) != 0)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot be read: %s", g_strerror(errno));
    if (encoding.mark_length == 0 && text_equal(encoding.name, "UTF-8"))
        return g_steal_pointer(&file);
    return as_utf8(file, &encoding, error);
}

FILE *text_file_open(const char *path, GError **error)
{
    FILE *file = open_text(path, error);
    if (!file)
        g_prefix_error(error, "%s: ", path);
    return file;
}

char *text_file_read(const char *path, size_t max_bytes, GError **error)
{
    g_autoptr(FILE) file = text_file_open(path, error);
    g_autoptr(GBytes) content = file ? file_read_rest(file, path, max_bytes, error) : NULL;
    return content ? g_strdup(g_bytes_get_data(content, NULL)) : NULL;
}
