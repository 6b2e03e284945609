#include "formats/reviews/placeholders.h"

#include "base/json_write.h"

#include <string.h>

/* The value of the placeholder at the start of `text`, or NULL. `rest` receives what follows it. */
static json_t *value_at(const char *text, const json_t *values, const char **rest)
{
    if (text[0] != '{' || text[1] != '{')
        return NULL;
    const char *name = text + 2;
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_DIGITS "_");
    if (strncmp(name + length, "}}", 2) != 0)
        return NULL;
    *rest = name + length + 2;
    return json_object_getn(values, name, length);
}

char *placeholders_fill_text(const char *text, const json_t *values)
{
    GString *filled = g_string_new(NULL);
    while (*text) {
        const char *rest = NULL;
        const char *value = json_string_value(value_at(text, values, &rest));
        if (value) {
            g_string_append(filled, value);
            text = rest;
        } else {
            g_string_append_c(filled, *text++);
        }
    }
    return g_string_free(filled, FALSE);
}

static json_t *fill_string(const char *text, const json_t *values)
{
    const char *rest = NULL;
    json_t *whole = value_at(text, values, &rest);
    if (whole && !*rest)
        return json_incref(whole);
    g_autofree char *filled = placeholders_fill_text(text, values);
    return json_text(filled);
}

json_t *placeholders_fill(const json_t *pattern, const json_t *values)
{
    if (json_is_string(pattern))
        return fill_string(json_string_value(pattern), values);

    json_t *copy = json_copy((json_t *)pattern);
    for (size_t i = 0; i < json_array_size(pattern); i++)
        json_array_set_new(copy, i, placeholders_fill(json_array_get(pattern, i), values));
    const char *key;
    json_t *member;
    json_object_foreach((json_t *)pattern, key, member)
        member_set(copy, key, placeholders_fill(member, values));
    return copy;
}

gboolean placeholders_use(const json_t *pattern, const char *name)
{
    g_autofree char *written = json_write(pattern, JSON_STYLE_COMPACT);
    g_autofree char *placeholder = g_strconcat("{{", name, "}}", NULL);
    return strstr(written, placeholder) != NULL;
}
