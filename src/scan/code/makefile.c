/* A makefile's recipes are shell, and its variables nearly so. */
#include "scan/code/snippets.h"

#include <string.h>

#define NAME_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

GArray *snippets_of_makefile(const char *path, size_t length)
{
    g_autofree char *name = g_path_get_basename(path);
    if (g_ascii_strcasecmp(name, "Makefile") != 0 && !g_str_equal(name, "GNUmakefile") &&
        !g_str_has_suffix(name, ".mk"))
        return NULL;
    Snippet whole = {SYNTAX_SHELL, 0, length, .is_makefile = TRUE};
    return g_array_append_val(g_array_new(FALSE, FALSE, sizeof(Snippet)), whole);
}

static void convert_references(char *text)
{
    for (char *at = text; (at = strchr(at, '$')); at++) {
        size_t name = at[1] == '(' ? strspn(at + 2, NAME_LETTERS) : 0;
        if (at[1] == '$') {
            *at++ = ' ';
        } else if (name && at[2 + name] == ')') {
            at[1] = '{';
            at[2 + name] = '}';
        } else if (g_str_has_prefix(at, "$(shell ")) {
            memset(at + 2, ' ', strlen("shell"));
        }
    }
}

/* `A := b c` becomes `A="b c"`, if its blanks leave room for the quotation marks. */
static gboolean convert_assignment(char *line, char *end)
{
    char *sign = line + strspn(line, NAME_LETTERS), *equals = sign + strspn(sign, " :?+");
    if (sign == line || *equals != '=')
        return FALSE;
    char *value = equals + 1 + strspn(equals + 1, " ");
    size_t length = (size_t)(end - value);
    gboolean is_quoted = value - sign >= 3 && end[-1] != '\\';
    char *out = sign + 1 + is_quoted;
    memmove(out, value, length);
    memset(out + length, ' ', (size_t)(end - out) - length);
    *sign = '=';
    if (is_quoted)
        sign[1] = out[length] = '"';
    return TRUE;
}

void makefile_to_shell(char *text)
{
    convert_references(text);
    gboolean continues = FALSE;
    for (char *line = text, *end; *line; line = *end ? end + 1 : end) {
        end = strchrnul(line, '\n');
        gboolean is_continued = end > line && end[-1] == '\\';
        if (*line == '\t' && !continues)
            memset(line, ' ', strspn(line, "\t@-+"));
        else if (!continues && !convert_assignment(line, end) &&
                 !memmem(line, (size_t)(end - line), "$(     ", 7))
            memset(line, ' ', (size_t)(end - line));
        continues = is_continued;
    }
}
