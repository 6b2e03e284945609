#include "view/list_parts.h"

#include "base/text.h"

json_t *link_with_query(const char *path, const char *const pairs[][2], size_t count)
{
    g_autoptr(GString) url = g_string_new(path);
    for (size_t i = 0; i < count; i++)
        url_add_parameter(url, pairs[i][0], pairs[i][1]);
    return json_text(url->str);
}

void member_shorten(json_t *object, const char *name, size_t characters)
{
    const char *text = member_text(object, name);
    g_autofree char *shortened = text_shorten(text, characters);
    member_set_text(object, name, shortened);
}
