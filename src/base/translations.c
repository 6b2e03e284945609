#include "base/translations.h"

#include "base/resource.h"

static json_t *read_translations(void)
{
    json_t *all = json_object();
    g_auto(GStrv) languages = resource_list("locales");
    for (char **language = languages; *language; language++) {
        g_autofree char *path = g_build_filename("locales", *language, "listings.json", NULL);
        const char *text = resource_get(path, NULL), *english;
        g_autoptr(json_t) file = text ? json_parse(text, -1, NULL) : NULL;
        json_t *translation;
        json_object_foreach(file, english, translation) {
            if (!member_get(all, english))
                member_set(all, english, json_array());
            json_array_append(member_get(all, english), translation);
        }
    }
    return all;
}

const json_t *translations_of(const char *english)
{
    static const json_t *all;
    if (g_once_init_enter(&all))
        g_once_init_leave(&all, read_translations());
    return member_get(all, english);
}
