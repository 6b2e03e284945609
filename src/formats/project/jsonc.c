#include "formats/project/jsonc.h"

#include <string.h>

static char *after_string(char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at == '"');
}

/* NULL when no whole comment starts here. A lone CR ends a line, as it does in an editor. */
static char *after_comment(char *at)
{
    if (g_str_has_prefix(at, "//"))
        return at + strcspn(at, "\r\n");
    char *end = g_str_has_prefix(at, "/*") ? strstr(at + 2, "*/") : NULL;
    return end ? end + 2 : NULL;
}

/* Blanks take their place, so that errors keep their line and column. */
static void blank_extras(char *at)
{
    char *comma = NULL;
    while (*at) {
        const char *end = *at == '/' ? after_comment(at) : NULL;
        if (end) {
            for (; at < end; at++)
                *at = *at == '\n' ? '\n' : ' ';
            continue;
        }
        if (comma && (*at == '}' || *at == ']'))
            *comma = ' ';
        if (!g_ascii_isspace(*at))
            comma = *at == ',' ? at : NULL;
        at = *at == '"' ? after_string(at) : at + 1;
    }
}

json_t *jsonc_parse(const char *text, GError **error)
{
    g_autofree char *plain = g_strdup(text);
    blank_extras(plain);
    return plain[strspn(plain, " \t\r\n")] ? json_parse(plain, -1, error) : json_object();
}
