#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

int text_compare_items(const void *a, const void *b)
{
    return g_strcmp0(*(const char *const *)a, *(const char *const *)b);
}

int text_position(const char *text, const char *const *names, size_t count)
{
    for (size_t i = 0; text && i < count; i++)
        if (text_equal(text, names[i]))
            return (int)i;
    return -1;
}

static char *fold_with(const char *text, unsigned extra_options)
{
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);

    unsigned options = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                       UTF8PROC_CASEFOLD | UTF8PROC_IGNORE | extra_options;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    utf8proc_uint8_t *mapped = NULL;
    if (utf8proc_map((const utf8proc_uint8_t *)valid, 0, &mapped, (utf8proc_option_t)options) < 0)
        return g_utf8_casefold(valid, -1);
    return (char *)mapped; /* GLib frees with the system allocator */
}

char *text_fold(const char *text)
{
    return fold_with(text, 0);
}

char *text_slug(const char *text)
{
    g_autofree char *folded = fold_with(text, UTF8PROC_STRIPMARK);
    GString *slug = g_string_new(NULL);
    gboolean after_gap = FALSE;
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!g_unichar_isalnum(character)) {
            after_gap = slug->len > 0;
            continue;
        }
        if (after_gap)
            g_string_append_c(slug, '-');
        g_string_append_unichar(slug, character);
        after_gap = FALSE;
    }
    return g_string_free(slug, FALSE);
}

static gboolean is_blank(gunichar character)
{
    return g_unichar_isspace(character) || character == 0xFEFF || character == 0x200B;
}

char *text_trim(const char *text)
{
    while (*text && is_blank(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    const char *end = text + strlen(text);
    while (end > text && is_blank(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return g_strndup(text, (gsize)(end - text));
}

void text_replace(char **held, const char *text)
{
    g_autofree char *before = *held;
    *held = g_strdup(text);
}

char *text_shorten(const char *text, size_t max_characters)
{
    if (!text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if ((size_t)g_utf8_strlen(valid, -1) <= max_characters)
        return g_steal_pointer(&valid);
    *g_utf8_offset_to_pointer(valid, (glong)MAX(max_characters, 1) - 1) = '\0';
    return g_strconcat(valid, "…", NULL);
}

static gboolean disturbs_terminal(gunichar character)
{
    return g_unichar_iscntrl(character) || (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

char *text_printable(const char *text)
{
    GString *out = g_string_new(NULL);
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        if (!g_unichar_validate(character)) {
            g_string_append_printf(out, "\\x%02x", (guchar)*text++);
            continue;
        }
        if (character == '\n' || character == '\r' || character == '\t')
            g_string_append_c(out, ' ');
        else if (disturbs_terminal(character))
            g_string_append_printf(out, "\\u%04x", character);
        else
            g_string_append_unichar(out, character);
        text = g_utf8_next_char(text);
    }
    return g_string_free(out, FALSE);
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!g_unichar_iszerowidth(character))
            width += g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

gboolean text_is_unspaced(gunichar character)
{
    const gunichar katakana_long_vowel = 0x30FC;
    if (character < 0x1100)
        return FALSE;
    GUnicodeScript script = g_unichar_get_script(character);
    return script == G_UNICODE_SCRIPT_HAN || script == G_UNICODE_SCRIPT_HIRAGANA ||
           script == G_UNICODE_SCRIPT_KATAKANA || script == G_UNICODE_SCRIPT_HANGUL ||
           character == katakana_long_vowel;
}

size_t text_distance(const char *a, const char *b)
{
    size_t a_length = strlen(a);
    size_t width = strlen(b) + 1;
    g_autofree size_t *rows = g_new0(size_t, 3 * width);
    for (size_t j = 0; j < width; j++)
        rows[j] = j;

    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows + i % 3 * width;
        const size_t *above = rows + (i + 2) % 3 * width;
        const size_t *two_above = rows + (i + 1) % 3 * width;
        row[0] = i;
        for (size_t j = 1; j < width; j++) {
            size_t replaced = above[j - 1] + (a[i - 1] != b[j - 1]);
            size_t added_or_dropped = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(replaced, added_or_dropped);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3 * width + width - 1];
}

const char *text_nearest(const char *text, const char *const *candidates)
{
    const char *nearest = NULL;
    size_t least = strlen(text) / 3 + 2;
    for (; *candidates; candidates++) {
        size_t distance = text_distance(text, *candidates);
        if (strlen(text) >= 4 && strstr(*candidates, text))
            distance = MIN(distance, 2);
        if (distance < least) {
            least = distance;
            nearest = *candidates;
        }
    }
    return nearest;
}

gboolean text_is_web_url(const char *text)
{
    if (!text || (g_ascii_strncasecmp(text, "http://", strlen("http://")) != 0 &&
                  g_ascii_strncasecmp(text, "https://", strlen("https://")) != 0))
        return FALSE;
    for (const char *at = text; *at; at++)
        if (g_ascii_iscntrl(*at) || *at == ' ' || *at == '\\')
            return FALSE;

    g_autofree char *userinfo = NULL;
    g_autofree char *host = NULL;
    return g_uri_split(text, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL, &userinfo,
                       &host, NULL, NULL, NULL, NULL, NULL) &&
           !userinfo && !text_is_empty(host);
}

ShortText text_count(gint64 count)
{
    char digits[24];
    int length = g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, count);
    ShortText out = {""};
    size_t used = 0;
    for (int i = 0; i < length; i++) {
        if (i > 0 && digits[i - 1] != '-' && (length - i) % 3 == 0)
            out.text[used++] = ',';
        out.text[used++] = digits[i];
    }
    return out;
}

ShortText text_tenths(double value)
{
    ShortText out = {0};
    /* Scores are in tenths already, and printf is slow to find that out. */
    int tenths = value > 0 && value < 100 ? (int)(value * 10 + 0.5) : 0;
    if (tenths == 0 || tenths == 1000 || tenths / 10.0 != value) {
        g_ascii_formatd(out.text, sizeof out.text, "%.1f", value);
        return out;
    }
    const char digits[] = {(char)('0' + tenths / 100), (char)('0' + tenths / 10 % 10), '.',
                           (char)('0' + tenths % 10), '\0'};
    g_strlcpy(out.text, digits + (tenths < 100), sizeof out.text);
    return out;
}

void url_add_parameter(GString *url, const char *name, const char *value)
{
    if (!value)
        return;
    g_string_append_printf(url, "%c%s=", strchr(url->str, '?') ? '&' : '?', name);
    g_string_append_uri_escaped(url, value, NULL, FALSE);
}
