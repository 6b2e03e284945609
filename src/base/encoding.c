#include "base/encoding.h"

#include <string.h>

typedef struct {
    const char *encoding, *bytes;
    size_t length;
} Mark;

static const Mark marks[] = {
    {"UTF-8", BYTE_ORDER_MARK, 3}, {"UTF-32LE", "\xFF\xFE\0\0", 4}, {"UTF-32BE", "\0\0\xFE\xFF", 4},
    {"UTF-16LE", "\xFF\xFE", 2},   {"UTF-16BE", "\xFE\xFF", 2},
};

static Mark mark_of(const char *bytes, size_t length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (length >= marks[i].length && memcmp(bytes, marks[i].bytes, marks[i].length) == 0)
            return marks[i];
    return (Mark){0};
}

const char *encoding_marked(const char *bytes, size_t length)
{
    return mark_of(bytes, length).encoding;
}

gboolean encoding_is_known(const char *name)
{
    /* To iconv, no name means the locale's, and a suffix such as //IGNORE drops what it likes. */
    if (!*name || strchr(name, '/'))
        return FALSE;
    GIConv converter = g_iconv_open("UTF-8", name);
    return GPOINTER_TO_SIZE(converter) != G_MAXSIZE && g_iconv_close(converter) == 0;
}

/* NULL, or a shorter text, when `*read` is less than `length`. */
static GBytes *convert(const char *bytes, size_t length, const char *encoding, size_t *read)
{
    size_t written = 0;
    char *text = g_convert(bytes, (gssize)length, "UTF-8", encoding, read, &written, NULL);
    return text ? g_bytes_new_take(text, written) : NULL;
}

static GBytes *refuse(GBytes *valid_start, const char *encoding, GError **error)
{
    size_t length = 0, line = 1;
    const char *text = valid_start ? g_bytes_get_data(valid_start, &length) : NULL;
    for (size_t i = 0; i < length; i++)
        line += text[i] == '\n' || (text[i] == '\r' && (i + 1 == length || text[i + 1] != '\n'));
    return fail_null(error, ERROR_INPUT, "line %zu is not valid %s", line, encoding);
}

GBytes *encoding_decode(GBytes *bytes, const char *declared, GError **error)
{
    size_t length, read = 0;
    const char *start = g_bytes_get_data(bytes, &length);
    Mark mark = mark_of(start, length);
    const char *encoding = mark.encoding ? mark.encoding : declared ? declared : "UTF-8";
    if ((length -= mark.length) == 0)
        return g_bytes_new_static("", 0);
    start += mark.length;
    if (g_ascii_strcasecmp(encoding, "UTF-8") == 0 && g_utf8_validate_len(start, length, NULL))
        return g_bytes_new_from_bytes(bytes, mark.length, length);
    if (!encoding_is_known(encoding))
        return fail_null(error, ERROR_INPUT, "the encoding %s cannot be read here", encoding);

    g_autoptr(GBytes) text = convert(start, length, encoding, &read);
    if (text && read == length)
        return g_steal_pointer(&text);
    g_autoptr(GBytes) valid_start = convert(start, read, encoding, &read);
    return refuse(valid_start, encoding, error);
}
