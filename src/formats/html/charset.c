#include "formats/html/charset.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>

#define DECLARATION_BYTES 8192
#define WESTERN "windows-1252"
#define REPLACEMENT "\xEF\xBF\xBD"

/* Browsers read these labels as a wider charset than the one named, and pages rely on it. */
static const struct {
    const char *label, *charset;
} aliases[] = {
    {"utf8", "utf-8"},        {"iso-8859-1", WESTERN},     {"iso8859-1", WESTERN},
    {"latin1", WESTERN},      {"us-ascii", WESTERN},       {"ascii", WESTERN},
    {"cp1252", WESTERN},      {"iso-8859-9", "cp1254"},    {"iso-8859-8-i", "iso-8859-8"},
    {"gb2312", "gb18030"},    {"gbk", "gb18030"},          {"x-gbk", "gb18030"},
    {"big5", "big5-hkscs"},   {"shift_jis", "cp932"},      {"shift-jis", "cp932"},
    {"sjis", "cp932"},        {"x-sjis", "cp932"},         {"euc-jp", "euc-jp-ms"},
    {"euc-kr", "cp949"},      {"ks_c_5601-1987", "cp949"}, {"tis-620", "cp874"},
    {"windows-874", "cp874"}, {"utf-16", "utf-16le"},
};

gunichar charset_windows_1252(guchar byte)
{
    static const gunichar2 upper[32] = {
        0x20AC, 0x0020, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x0020, 0x017D, 0x0020, 0x0020, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x0020, 0x017E, 0x0178,
    };
    return byte >= 0x80 && byte < 0xA0 ? upper[byte - 0x80] : byte;
}

static gboolean starts_with(const char *bytes, size_t length, const char *prefix)
{
    return length >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

gboolean charset_has_utf16_mark(const char *bytes, size_t length)
{
    return starts_with(bytes, length, "\xFF\xFE") || starts_with(bytes, length, "\xFE\xFF");
}

/* The charset named by `key=LABEL` in the lower-case `text`, if this system can read it. */
static char *charset_after(const char *text, const char *key)
{
    const char *at = strstr(text, key);
    if (!at)
        return NULL;
    at += strlen(key);
    at += strspn(at, " \t\r\n=\"'");
    g_autofree char *label = g_strndup(at, strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789-_"));
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (text_equal(label, aliases[i].label))
            return g_strdup(aliases[i].charset);
    if (text_equal(label, "utf-8"))
        return g_steal_pointer(&label);

    GIConv converter = g_iconv_open("utf-8", label);
    if (GPOINTER_TO_SIZE(converter) == G_MAXSIZE)
        return NULL;
    g_iconv_close(converter);
    return *label ? g_steal_pointer(&label) : NULL;
}

static char *charset_declared(const char *bytes, size_t length)
{
    const char *end = bytes + MIN(length, DECLARATION_BYTES);
    for (const char *at = bytes; (at = memchr(at, '<', (size_t)(end - at))); at++) {
        if (end - at < 5)
            break;
        gboolean is_meta = g_ascii_strncasecmp(at, "<meta", 5) == 0;
        if (!is_meta && memcmp(at, "<?xml", 5) != 0)
            continue;
        const char *close = memchr(at, '>', (size_t)(end - at));
        if (!close)
            break;
        g_autofree char *tag = g_ascii_strdown(at, close - at);
        g_autofree char *charset = charset_after(tag, is_meta ? "charset" : "encoding");
        /* A declaration that could be read as ASCII is not in UTF-16, whatever it says. */
        if (charset && !g_str_has_prefix(charset, "utf-16"))
            return g_steal_pointer(&charset);
        at = close;
    }
    return NULL;
}

static size_t ascii_span(const char *bytes, size_t length)
{
    size_t span = 0;
    for (guint64 word; span + sizeof word <= length; span += sizeof word) {
        memcpy(&word, bytes + span, sizeof word);
        if (word & 0x8080808080808080)
            break;
    }
    while (span < length && (guchar)bytes[span] < 0x80)
        span++;
    return span;
}

typedef struct {
    size_t wide, broken; /* characters of several bytes; bytes that belong to none */
} Utf8Census;

static Utf8Census utf8_census(const char *bytes, size_t length)
{
    Utf8Census census = {0};
    for (size_t at = 0; (at += ascii_span(bytes + at, length - at)) < length;) {
        if (g_utf8_get_char_validated(bytes + at, (gssize)(length - at)) > 0x10FFFF) {
            census.broken++;
            at++;
        } else {
            census.wide++;
            at += (size_t)g_utf8_skip[(guchar)bytes[at]];
        }
    }
    return census;
}

static GBytes *from_western(const char *bytes, size_t length)
{
    GString *out = g_string_sized_new(length + length / 8);
    for (size_t at = 0; at < length; at++) {
        size_t span = ascii_span(bytes + at, length - at);
        g_string_append_len(out, bytes + at, (gssize)span);
        if ((at += span) < length)
            g_string_append_unichar(out, charset_windows_1252((guchar)bytes[at]));
    }
    return g_string_free_to_bytes(out);
}

static GBytes *from_charset(const char *bytes, size_t length, const char *charset)
{
    GIConv converter = g_iconv_open("utf-8", charset);
    if (GPOINTER_TO_SIZE(converter) == G_MAXSIZE)
        return from_western(bytes, length);

    size_t unit = g_str_has_prefix(charset, "utf-16") ? 2 : 1;
    GString *out = g_string_sized_new(length + length / 2);
    char *in = (char *)bytes;
    while (length > 0) {
        char block[4096], *free_space = block;
        gsize room = sizeof block;
        gboolean is_stuck =
            g_iconv(converter, &in, &length, &free_space, &room) == G_MAXSIZE && errno != E2BIG;
        g_string_append_len(out, block, free_space - block);
        if (is_stuck) {
            size_t skipped = MIN(unit, length);
            g_string_append(out, REPLACEMENT);
            in += skipped;
            length -= skipped;
        }
    }
    g_iconv_close(converter);
    return g_string_free_to_bytes(out);
}

static GBytes *from_utf8(const char *bytes, size_t length, Utf8Census census)
{
    if (census.broken == 0)
        return g_bytes_new_static(bytes, length);
    char *mended = g_utf8_make_valid(bytes, (gssize)length);
    return g_bytes_new_take(mended, strlen(mended));
}

GBytes *charset_decode(const char *bytes, size_t length, const char *content_type)
{
    if (charset_has_utf16_mark(bytes, length))
        return from_charset(bytes + 2, length - 2, *bytes == '\xFF' ? "utf-16le" : "utf-16be");
    if (starts_with(bytes, length, "\xEF\xBB\xBF"))
        return from_utf8(bytes + 3, length - 3, utf8_census(bytes + 3, length - 3));

    g_autofree char *header = g_ascii_strdown(content_type ? content_type : "", -1);
    g_autofree char *charset = charset_after(header, "charset");
    if (!charset)
        charset = charset_declared(bytes, length);
    if (charset && !text_equal(charset, "utf-8") && !text_equal(charset, WESTERN))
        return from_charset(bytes, length, charset);

    /* Servers often call UTF-8 Latin-1, and Latin-1 text is hardly ever valid UTF-8 by chance. */
    Utf8Census census = utf8_census(bytes, length);
    if (text_equal(charset, "utf-8") || census.wide >= census.broken)
        return from_utf8(bytes, length, census);
    return from_western(bytes, length);
}
