#include "view/list_parts.h"

#include "base/text.h"

json_t *link_with_query(const char *path, const char *const pairs[][2], size_t count)
{
    g_autoptr(GString) url = g_string_new(path);
    char separator = '?';
    for (size_t i = 0; i < count; i++) {
        if (!pairs[i][1])
            continue;
        g_string_append_printf(url, "%c%s=", separator, pairs[i][0]);
        g_string_append_uri_escaped(url, pairs[i][1], NULL, FALSE);
        separator = '&';
    }
    return json_text(url->str);
}

void member_shorten(json_t *object, const char *name, size_t characters)
{
    const char *text = member_text(object, name);
    g_autofree char *shortened = text ? text_shorten(text, characters) : NULL;
    member_set_text(object, name, shortened);
}
