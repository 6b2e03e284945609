#include "record/address_template.h"

#include <string.h>

enum {
    MAX_FIXED_SEGMENTS = 5
};

/* The first `path_length` bytes of the path, and a variable after them unless that is all of it. */
static char *template_of(const char *host, gboolean is_any_label, size_t path_length)
{
    const char *path = host + strcspn(host, "/?#");
    const char *fixed = is_any_label ? memchr(host, '.', (size_t)(path - host)) : host;
    return fixed ? g_strdup_printf("https://%s%.*s%s", is_any_label ? "{}" : "",
                                   (int)(path + path_length - fixed), fixed,
                                   path_length < strcspn(path, "?#") ? "/{}" : "")
                 : NULL;
}

char *address_template(const char *url)
{
    const char *host = strstr(url, "://"), *variable = strchr(url, '{');
    if (!host || !variable)
        return g_strdup(url);
    host += strlen("://");
    const char *path = host + strcspn(host, "/?#"), *label_end = host + strcspn(host, ".:/");
    const char *later = strchr(label_end, '{');
    if (later && later < path)
        return NULL;
    return template_of(host, variable < label_end,
                       later ? (size_t)(g_strrstr_len(path, later - path, "/") - path)
                             : strlen(path));
}

GPtrArray *address_templates_of(const char *url)
{
    GPtrArray *templates = g_ptr_array_new_with_free_func(g_free);
    const char *host = strstr(url, "://");
    if (!host)
        return templates;
    host += strlen("://");
    size_t host_length = strcspn(host, "/?#");
    const char *path = host + host_length, *dot = memchr(host, '.', host_length);
    size_t length = strcspn(path, "?#");
    gboolean has_label = dot && memchr(dot + 1, '.', (size_t)(path - dot - 1));
    for (size_t at = 0, segments = 0; at < length && segments <= MAX_FIXED_SEGMENTS; at++) {
        if (path[at] != '/')
            continue;
        segments++;
        if (has_label)
            g_ptr_array_insert(templates, 0, template_of(host, TRUE, at));
        g_ptr_array_insert(templates, 0, template_of(host, FALSE, at));
    }
    if (has_label)
        g_ptr_array_insert(templates, 0, template_of(host, TRUE, length));
    return templates;
}
