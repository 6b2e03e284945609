#include "formats/html/charset.h"

#include "base/encoding.h"
#include "base/text.h"

#include <string.h>

#define DECLARATION_BYTES 8192
#define WESTERN "windows-1252"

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
    return encoding_is_known(label) ? g_steal_pointer(&label) : NULL;
}

char *charset_declared(const char *bytes, size_t length)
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

/* A stray byte in a page must cost no more than the words around it, so the page is read again
 * from tag to tag. In none of the web's charsets is "<" the second byte of a character. */
static GBytes *decode_in_pieces(const char *bytes, size_t length, const char *charset)
{
    GString *page = g_string_sized_new(length);
    for (const char *end = bytes + length, *next; bytes < end; bytes = next) {
        next = memchr(bytes + 1, '<', (size_t)(end - bytes - 1));
        next = next ? next : end;
        g_autoptr(GBytes) piece = g_bytes_new_static(bytes, (size_t)(next - bytes));
        g_autoptr(GBytes) text = charset ? encoding_decode(piece, charset, NULL) : NULL;
        g_autofree char *mended = g_utf8_make_valid(g_bytes_get_data(text ? text : piece, NULL),
                                                    (gssize)g_bytes_get_size(text ? text : piece));
        g_string_append(page, mended);
    }
    return g_string_free_to_bytes(page);
}

GBytes *charset_decode(const char *bytes, size_t length, const char *content_type)
{
    g_autofree char *header = g_ascii_strdown(content_type ? content_type : "", -1);
    g_autofree char *charset = charset_after(header, "charset");
    if (!charset)
        charset = charset_declared(bytes, length);
    g_autoptr(GBytes) page = g_bytes_new_static(bytes, length);
    GBytes *text = encoding_decode(page, charset, NULL);
    return text ? text : decode_in_pieces(bytes, length, charset);
}
