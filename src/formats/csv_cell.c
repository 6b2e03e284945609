#include "formats/csv_cell.h"

#include "base/text.h"

#include <string.h>

#define CELL_BREAKS ";\t\n"
#define ESCAPE_LENGTH strlen("_x001B_")

/* Looks past apostrophes too, so that one of the text's own is told from one that was added. */
static gboolean opens_formula(const char *text)
{
    gunichar first = g_utf8_get_char(text + strspn(text, "'\" "));
    return first && g_utf8_strchr("=+-@＝＋－＠", -1, first);
}

static gboolean is_written_escaped(gunichar character)
{
    if (character == '\n' || character == '\t' || (character >= ' ' && character <= '~'))
        return FALSE;
    char plain[8] = "";
    g_unichar_to_utf8(character, plain);
    g_autofree char *shown = text_printable(plain);
    return g_unichar_validate(character) && !text_equal(shown, plain);
}

/* The character that `text` begins by escaping, or 0. */
static gunichar escape_at(const char *text)
{
    if (!g_str_has_prefix(text, "_x") || strspn(text + 2, "0123456789ABCDEF") != 4)
        return 0;
    gunichar character = (gunichar)g_ascii_strtoull(text + 2, NULL, 16);
    return character == '_' || is_written_escaped(character) ? character : 0;
}

char *csv_cell_guard(const char *text)
{
    GString *cell = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if ((at == text || strchr(CELL_BREAKS, at[-1])) && opens_formula(at))
            g_string_append_c(cell, '\'');
        if (is_written_escaped(character) || escape_at(at))
            g_string_append_printf(cell, "_x%04X_", character);
        else
            g_string_append_unichar(cell, character);
    }
    return g_string_free(cell, FALSE);
}

char *csv_cell_unguard(const char *cell)
{
    if (!strpbrk(cell, "'_") || !g_utf8_validate(cell, -1, NULL))
        return g_strdup(cell);
    GString *text = g_string_new(NULL);
    for (const char *at = cell; *at; at++) {
        gunichar escaped = escape_at(at);
        if (escaped && at[ESCAPE_LENGTH - 1] == '_') {
            g_string_append_unichar(text, escaped);
            at += ESCAPE_LENGTH - 1;
        } else if (*at != '\'' || (at > cell && !strchr(CELL_BREAKS, at[-1])) ||
                   !opens_formula(at)) {
            g_string_append_c(text, *at);
        }
    }
    return g_string_free(text, FALSE);
}

/* Most cells need neither a guard nor quotation marks. */
static gboolean is_plain(const char *text)
{
    const char *at = text;
    while (g_ascii_isalnum(*at) || (at > text && *at && strchr(" -./:|", *at)))
        at++;
    return !*at;
}

void csv_cell_append(GString *line, const char *text)
{
    if (!text || is_plain(text)) {
        g_string_append(line, text ? text : "");
        return;
    }
    g_autofree char *guarded = csv_cell_guard(text);
    if (!strpbrk(guarded, ",\"" CELL_BREAKS)) {
        g_string_append(line, guarded);
        return;
    }
    g_string_append_c(line, '"');
    for (const char *at = guarded; *at; at++) {
        if (*at == '"')
            g_string_append_c(line, '"');
        g_string_append_c(line, *at);
    }
    g_string_append_c(line, '"');
}
