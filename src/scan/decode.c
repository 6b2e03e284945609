#include "scan/decode.h"

#include "base/text.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#define MIN_READABLE_BYTES 12
#define MAX_INFLATED_BYTES (1024 * 1024)
#define TAG_BLOCK 0xE0000

/* Appends what gzip or zlib data holds and gives its size: 0 for other data, and more than
 * MAX_INFLATED_BYTES when some may be left unread. */
static size_t append_inflated(GString *out, const guchar *bytes, size_t length)
{
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)length};
    if (length < 2 || (bytes[0] != 0x1F && bytes[0] != 0x78) ||
        inflateInit2(&stream, MAX_WBITS + 32) != Z_OK)
        return 0;
    guchar block[16 * 1024];
    size_t start = out->len;
    for (int status = Z_OK; status == Z_OK && out->len - start <= MAX_INFLATED_BYTES;) {
        stream.next_out = block;
        stream.avail_out = sizeof block;
        status = inflate(&stream, Z_NO_FLUSH);
        g_string_append_len(out, (const char *)block, (gssize)(sizeof block - stream.avail_out));
        if (status == Z_STREAM_END && stream.avail_in > 0)
            status = inflateReset(&stream); /* gunzip goes on to the next member */
    }
    inflateEnd(&stream);
    return out->len - start;
}

/* The match may begin with the end of a path or a name, so each alignment is tried. */
static gboolean decode_base64(GString *out, const char *text, size_t length)
{
    g_autofree char *standard = g_strdelimit(g_strndup(text, length), "-", '+');
    g_strdelimit(standard, "_", '/');
    g_autofree guchar *bytes = g_malloc(length + 3);
    gboolean is_whole = TRUE;
    for (size_t skip = 0; skip < MIN(4, length); skip++) {
        int state = 0;
        guint saved = 0;
        size_t count = g_base64_decode_step(standard + skip, length - skip, bytes, &state, &saved);
        if (ABS(state) >= 2)
            count +=
                g_base64_decode_step("==", (size_t)(4 - ABS(state)), bytes + count, &state, &saved);
        size_t inflated = append_inflated(out, bytes, count);
        is_whole &= inflated <= MAX_INFLATED_BYTES;
        if (inflated == 0)
            g_string_append_len(out, (const char *)bytes, (gssize)count);
        g_string_append_c(out, '\1');
    }
    return is_whole;
}

static gboolean decode_hex(GString *out, const char *text, size_t length)
{
    for (size_t i = 0; i + 1 < length; i++) {
        int high = g_ascii_xdigit_value(text[i]), low = g_ascii_xdigit_value(text[i + 1]);
        if (high >= 0 && low >= 0) {
            g_string_append_c(out, (char)(high * 16 + low));
            i++;
        }
    }
    return TRUE;
}

static gboolean decode_numbers(GString *out, const char *text, size_t length)
{
    guint value = 0;
    for (size_t i = 0; i <= length; i++) {
        if (i < length && g_ascii_isdigit(text[i])) {
            value = value * 10 + (guint)g_ascii_digit_value(text[i]);
        } else if (value) {
            g_string_append_c(out, (char)value);
            value = 0;
        }
    }
    return TRUE;
}

typedef struct {
    const char *prefix;
    guint base, max_digits;
    gboolean is_byte;
} Escape;

/* Appends what an escape at `text` stands for and gives its length, or 0 when there is none. */
static size_t append_escape(GString *out, const char *text, size_t length)
{
    static const Escape escapes[] = {
        {"\\x", 16, 2, TRUE},  {"\\u", 16, 4, FALSE}, {"%", 16, 2, TRUE},
        {"&#x", 16, 6, FALSE}, {"&#", 10, 7, FALSE},  {"\\", 8, 3, TRUE},
    };
    for (const Escape *escape = escapes; escape < escapes + G_N_ELEMENTS(escapes); escape++) {
        size_t start = strlen(escape->prefix), end = start;
        if (length <= start || memcmp(text, escape->prefix, start) != 0)
            continue;
        gunichar value = 0;
        for (; end < MIN(length, start + escape->max_digits) &&
               (guint)g_ascii_xdigit_value(text[end]) < escape->base;
             end++)
            value = value * escape->base + (guint)g_ascii_xdigit_value(text[end]);
        if (end - start < 2 || !g_unichar_validate(value))
            continue;
        if (escape->is_byte)
            g_string_append_c(out, (char)value);
        else
            g_string_append_unichar(out, value);
        return end + (*text == '&' && end < length && text[end] == ';');
    }
    return 0;
}

static gboolean decode_escapes(GString *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length;) {
        size_t taken = strchr("\\%&", text[i]) ? append_escape(out, text + i, length - i) : 0;
        if (!taken)
            g_string_append_c(out, text[i]);
        i += MAX(taken, 1);
    }
    return TRUE;
}

static gboolean decode_tags(GString *out, const char *text, size_t length)
{
    for (const char *at = text; at < text + length; at = g_utf8_next_char(at)) {
        gunichar ascii = g_utf8_get_char(at) - TAG_BLOCK;
        if (ascii < 0x7F)
            g_string_append_c(out, (char)ascii);
    }
    return TRUE;
}

/* Drops invisible characters, and reads full-width, mathematical, Cyrillic and Greek letters as the
 * Latin ones that they resemble. */
static gboolean decode_look_alikes(GString *out, const char *text, size_t length)
{
    static const char foreign[] = "авсԁеһніјкморԛѕтуԝхαβεικνορτυχ";
    static const char latin[] = "abcdehhijkmopqstywxabeikvoptux";
    g_autofree char *passage = g_strndup(text, length);
    g_autofree char *folded = text_fold(passage);
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        const char *twin = character < 0x80 ? NULL : g_utf8_strchr(foreign, -1, character);
        g_string_append_unichar(out, twin ? (gunichar)latin[g_utf8_pointer_to_offset(foreign, twin)]
                                          : character);
    }
    return TRUE;
}

static gboolean decode_rot13(GString *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        int turn = g_ascii_tolower(text[i]) <= 'm' ? 13 : -13;
        g_string_append_c(out, (char)(g_ascii_isalpha(text[i]) ? text[i] + turn : text[i]));
    }
    return TRUE;
}

/* 'cu''rl', c\url and "cu" + "rl" all say curl. */
static gboolean decode_splits(GString *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        gboolean is_quote = text[i] == '"' || text[i] == '\'';
        size_t joint = is_quote ? strspn(text + i + 1, " +") : 0;
        if (is_quote && i + joint + 1 < length && text[i + joint + 1] == text[i] &&
            memchr(text + i, '+', joint + 1))
            i += joint + 1;
        else if (!is_quote && text[i] != '\\')
            g_string_append_c(out, text[i]);
    }
    return TRUE;
}

const Decoder *decoder_named(const char *name)
{
    static const Decoder decoders[] = {
        {"base64", "base64", FALSE, decode_base64},
        {"hex", "hexadecimal", FALSE, decode_hex},
        {"numbers", "character codes", FALSE, decode_numbers},
        {"tags", "invisible tag characters", FALSE, decode_tags},
        {"escapes", "escape sequences", TRUE, decode_escapes},
        {"look-alikes", "invisible or look-alike characters", TRUE, decode_look_alikes},
        {"rot13", "ROT13", TRUE, decode_rot13},
        {"splits", "words split by quotes", TRUE, decode_splits},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(decoders); i++)
        if (text_equal(decoders[i].name, name))
            return &decoders[i];
    return NULL;
}

/* The length of the character at `at` if people could read it, or else 0. */
static size_t readable_length(const char *at, size_t left)
{
    if ((guchar)*at < 0x80)
        return g_ascii_isprint(*at) || g_ascii_isspace(*at);
    gunichar character = g_utf8_get_char_validated(at, (gssize)left);
    return g_unichar_validate(character) ? (size_t)(g_utf8_next_char(at) - at) : 0;
}

GString *decoder_run(const Decoder *decoder, const char *text, size_t length, gboolean *is_whole)
{
    g_autoptr(GString) bytes = g_string_sized_new(length);
    *is_whole = decoder->decode(bytes, text, length);
    g_string_append_c(bytes, '\1');

    GString *readable = g_string_new(NULL);
    size_t stretch_start = 0;
    for (size_t i = 0; i < bytes->len;) {
        size_t taken = readable_length(bytes->str + i, bytes->len - i);
        if (taken) {
            g_string_append_len(readable, bytes->str + i, (gssize)taken);
        } else if (bytes->str[i]) { /* NULs are skipped, which reads PowerShell's UTF-16 */
            if (readable->len - stretch_start < MIN_READABLE_BYTES)
                g_string_truncate(readable, stretch_start);
            else
                g_string_append(readable, "\n\n");
            stretch_start = readable->len;
        }
        i += MAX(taken, 1);
    }
    return readable;
}
