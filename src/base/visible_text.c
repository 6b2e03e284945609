#include "base/visible_text.h"

#include <string.h>
#include <utf8proc.h>

enum {
    LONGEST_SHOWN_RUN = 24,
    MOST_BLANK_LINES = 2,
    BLANK_BRAILLE = 0x2800
};

static gboolean is_invisible(gunichar character)
{
    return !g_unichar_isprint(character) || g_unichar_isspace(character) ||
           g_unichar_type(character) == G_UNICODE_PRIVATE_USE || character == BLANK_BRAILLE ||
           utf8proc_get_property((utf8proc_int32_t)character)->ignorable;
}

static gboolean could_pass_for_latin(gunichar character)
{
    GUnicodeScript script = g_unichar_get_script(character);
    return script == G_UNICODE_SCRIPT_CYRILLIC || script == G_UNICODE_SCRIPT_GREEK;
}

static gboolean is_plain_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n';
}

static size_t count_of(char byte, const char *run, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += run[i] == byte;
    return count;
}

static void append_run_size(GString *out, const char *run, size_t length)
{
    static const struct {
        char byte;
        const char *name;
    } kinds[] = {{' ', "space"}, {'\t', "tab"}, {'\n', "line break"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        size_t count = count_of(kinds[i].byte, run, length);
        if (count > 0)
            g_string_append_printf(out, "<%zu %s%s>", count, kinds[i].name, count > 1 ? "s" : "");
    }
}

static void append_spaces(GString *out, const char *run, size_t length, SpaceStyle style)
{
    if (length > LONGEST_SHOWN_RUN || count_of('\n', run, length) > MOST_BLANK_LINES + 1)
        append_run_size(out, run, length);
    else if (style == SPACES_PLAIN)
        g_string_append_len(out, run, (gssize)length);
    else
        for (size_t i = 0; i < length; i++)
            g_string_append(out, run[i] == ' ' ? "·" : run[i] == '\t' ? "→" : "↵\n");
}

/* Returns how many bytes it took. */
static size_t append_character(GString *out, const char *text, size_t at, size_t length)
{
    gunichar character = text[at] ? g_utf8_get_char_validated(text + at, (gssize)(length - at)) : 0;
    if (!g_unichar_validate(character)) {
        g_string_append_printf(out, "<0x%02X>", (guchar)text[at]);
        return 1;
    }
    size_t size = (size_t)g_unichar_to_utf8(character, NULL);
    gboolean touches_latin = (at > 0 && g_ascii_isalpha(text[at - 1])) ||
                             (at + size < length && g_ascii_isalpha(text[at + size]));
    gboolean is_hidden = is_invisible(character);
    if (!is_hidden)
        g_string_append_unichar(out, character);
    if (is_hidden || (touches_latin && could_pass_for_latin(character)))
        g_string_append_printf(out, "<U+%04X>", character);
    return size;
}

char *visible_text(const char *text, size_t length, SpaceStyle style)
{
    GString *out = g_string_sized_new(length);
    for (size_t at = 0; at < length;) {
        size_t run = 0;
        while (at + run < length && is_plain_space(text[at + run]))
            run++;
        gboolean separates_words = run == 1 && text[at] == ' ' && length > 1;
        if (run > 0)
            append_spaces(out, text + at, run, separates_words ? SPACES_PLAIN : style);
        at += run > 0 ? run : append_character(out, text, at, length);
    }
    return g_string_free(out, FALSE);
}
