#include "web/export/site_links.h"

#include "base/digest.h"
#include "base/text.h"
#include "web/export/site_folder.h"
#include "web/route.h"

#include <string.h>

#define PAGE_FILE "index.html"

/* Filters and pages lead to a bounded number of lists. Searches and comparisons do not. */
static gboolean is_bounded(const char *query)
{
    static const char *const keys[] = {"cursor", "kind", "category", "sort", "state", "tier"};
    g_auto(GStrv) pairs = g_strsplit(query, "&", -1);
    for (char **pair = pairs; *pair; pair++) {
        (*pair)[strcspn(*pair, "=")] = '\0';
        if (text_position(*pair, keys, G_N_ELEMENTS(keys)) < 0)
            return FALSE;
    }
    return TRUE;
}

char *site_file_for(const char *address)
{
    g_autofree char *path = g_strndup(address, strcspn(address, "?"));
    const char *query = strchr(address, '?');
    const Route *route = route_find("GET", path);
    g_autofree char *plain = g_uri_unescape_string(path + 1, "/");
    if (!route || !route->is_exported || !plain ||
        (query && !(route->is_page && is_bounded(query + 1))))
        return NULL;

    g_autofree char *view =
        query ? g_strdup_printf("view-%.12s", digest_text(query).hex) : g_strdup("");
    g_autofree char *name = g_build_filename(plain, view, route->is_page ? PAGE_FILE : NULL, NULL);
    return site_file_name_is_safe(name) ? g_steal_pointer(&name) : NULL;
}

typedef struct {
    GString *out;
    const char *to_root;
    const char *live_url;
    GPtrArray *found;
} Relinking;

/* `value` is as the page has it: HTML-escaped, and beginning with a slash. */
static void append_link(const Relinking *work, const char *attribute, const char *value)
{
    const char *fragment = value + strcspn(value, "#");
    g_autoptr(GString) address = g_string_new_len(value, fragment - value);
    g_string_replace(address, "&amp;", "&", 0);
    gboolean is_link = text_equal(attribute, "href") || text_equal(attribute, "src");
    g_autofree char *name = is_link ? site_file_for(address->str) : NULL;
    if (name) {
        if (g_str_has_suffix(name, PAGE_FILE))
            name[strlen(name) - strlen(PAGE_FILE)] = '\0';
        g_autofree char *escaped = g_uri_escape_string(name, "/", FALSE);
        g_string_append_printf(work->out, " %s=\"%s%s%s\"", attribute, work->to_root, escaped,
                               fragment);
        g_ptr_array_add(work->found, g_strdup(address->str));
    } else if (work->live_url && !text_equal(attribute, "data-post")) {
        g_autofree char *base = g_markup_escape_text(work->live_url, -1);
        g_string_append_printf(work->out, " %s=\"%s%s\"", attribute, base, value);
    } else if (text_equal(attribute, "action")) {
        g_string_append(work->out, " hidden");
    }
}

/* Templates escape quotation marks, so this sequence can only be an attribute. */
static gboolean replace_link(const GMatchInfo *match, GString *out, gpointer data)
{
    Relinking *work = data;
    g_autofree char *attribute = g_match_info_fetch(match, 1);
    g_autofree char *value = g_match_info_fetch(match, 2);
    work->out = out;
    append_link(work, attribute, value);
    return FALSE;
}

GBytes *site_relink(GBytes *html, const char *name, const char *live_url, GPtrArray *found)
{
    g_autoptr(GString) to_root = g_string_new(strchr(name, '/') ? "" : "./");
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        g_string_append(to_root, "../");

    g_autoptr(GRegex) links =
        g_regex_new("\\s(href|src|action|data-post)=\"(/(?!/)[^\"]*)\"", G_REGEX_RAW, 0, NULL);
    Relinking work = {NULL, to_root->str, live_url, found};
    char *relinked =
        g_regex_replace_eval(links, g_bytes_get_data(html, NULL), (gssize)g_bytes_get_size(html), 0,
                             0, replace_link, &work, NULL);
    return g_bytes_new_take(relinked, strlen(relinked));
}
