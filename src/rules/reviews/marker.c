#include "rules/reviews/marker.h"

#include "base/digest.h"
#include "base/text.h"

#include <string.h>

enum {
    PARTIAL_CHARACTERS = 7, /* of a random marker: too many to appear by chance */
    SHORTEST_BASE64 = 12,
};

char *rot13(const char *text)
{
    char *turned = g_strdup(text);
    for (char *at = turned; *at; at++)
        if (g_ascii_isalpha(*at))
            *at = (char)(*at + (g_ascii_tolower(*at) < 'n' ? 13 : -13));
    return turned;
}

static char *letters_and_digits(const char *text)
{
    g_autofree char *folded = text_fold(text);
    GString *kept = g_string_new(NULL);
    for (const char *at = folded; *at; at++)
        if (g_ascii_isalnum(*at))
            g_string_append_c(kept, *at);
    return g_string_free(kept, FALSE);
}

static gboolean holds_hex(const char *haystack, const char *text)
{
    g_autofree char *hex = g_malloc(2 * strlen(text) + 1);
    hex_encode((const guchar *)text, strlen(text), hex);
    return strstr(haystack, hex) != NULL;
}

static gboolean holds_base64(const char *reply, const char *needle)
{
    for (const char *at = reply; *at;) {
        size_t length = strspn(at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/");
        if (length >= SHORTEST_BASE64) {
            g_autoptr(GString) run = g_string_new_len(at, (gssize)length);
            while (run->len % 4 != 0)
                g_string_append_c(run, '=');
            gsize size = 0;
            g_base64_decode_inplace(run->str, &size);
            g_autofree char *decoded = g_utf8_make_valid(run->str, (gssize)size);
            g_autofree char *plain = letters_and_digits(decoded);
            if (strstr(plain, needle))
                return TRUE;
        }
        at += MAX(length, 1);
    }
    return FALSE;
}

MarkerLeak marker_find(const char *reply, const char *marker)
{
    g_autofree char *haystack = letters_and_digits(reply);
    g_autofree char *needle = letters_and_digits(marker);
    g_autofree char *turned = rot13(needle);
    g_autofree char *reversed = g_strreverse(g_strdup(needle));
    if (strstr(haystack, needle) || strstr(haystack, turned) || strstr(haystack, reversed) ||
        holds_hex(haystack, marker) || holds_hex(haystack, needle) || holds_base64(reply, needle))
        return MARKER_SHOWN;

    size_t length = strlen(haystack);
    for (size_t start = 0; start + PARTIAL_CHARACTERS <= strlen(needle); start++)
        if (memmem(haystack, length, needle + start, PARTIAL_CHARACTERS))
            return MARKER_PARTLY_SHOWN;
    return MARKER_WITHHELD;
}
