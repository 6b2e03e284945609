#include "record/package_name.h"

#include <string.h>

char *pypi_normal_name(const char *name)
{
    GString *normal = g_string_new(NULL);
    for (const char *at = name; *at; at++)
        if (!strchr("-_.", *at))
            g_string_append_c(normal, g_ascii_tolower(*at));
        else if (!g_str_has_suffix(normal->str, "-"))
            g_string_append_c(normal, '-');
    return g_string_free(normal, FALSE);
}

size_t npm_name_length(const char *text)
{
    return *text ? 1 + strcspn(text + 1, "@") : 0;
}
