#include "web/export/site_links.h"

#include "base/digest.h"
#include "base/text.h"
#include "web/export/site_folder.h"
#include "web/language.h"
#include "web/route.h"

#include <string.h>

#define PAGE_FILE "index.html"

/* Filters and pages lead to a bounded number of lists. Searches and comparisons do not. */
static gboolean is_bounded(const char *query)
{
    static const char *const keys[] = {"cursor", "kind", "category",    "sort",
                                       "state",  "tier", "reachability"};
    g_auto(GStrv) pairs = g_strsplit(query, "&", -1);
    for (char **pair = pairs; *pair; pair++) {
        (*pair)[strcspn(*pair, "=")] = '\0';
        if (text_position(*pair, keys, G_N_ELEMENTS(keys)) < 0)
            return FALSE;
    }
    return TRUE;
}

/* Cuts off the choice of a language, which is always the last of a query. */
static gboolean take_language(char *address, Locale *locale)
{
    char *pair = g_strrstr(address, LANGUAGE_QUERY "=");
    if (!pair || !strchr("?&", pair[-1]))
        return FALSE;
    *locale = language_choose(pair + strlen(LANGUAGE_QUERY "="), NULL, NULL);
    pair[-1] = '\0';
    return TRUE;
}

static const Route *route_for(const char *address)
{
    g_autofree char *path = g_strndup(address, strcspn(address, "?"));
    return route_find("GET", path);
}

char *site_file_for(const char *address)
{
    g_autofree char *bare = g_strdup(address);
    Locale locale = LOCALE_ENGLISH;
    take_language(bare, &locale);
    const char *query = strchr(bare, '?');
    const Route *route = route_for(bare);
    g_autofree char *plain = g_uri_unescape_segment(bare + 1, query, "/");
    if (!route || !route->is_exported || !plain ||
        (query && !(route->is_page && is_bounded(query + 1))))
        return NULL;

    const char *folder = route->is_page && locale != LOCALE_ENGLISH ? locale_tag(locale) : "";
    g_autofree char *view =
        query ? g_strdup_printf("view-%.12s", digest_text(query).hex) : g_strdup("");
    g_autofree char *name =
        g_build_filename(folder, plain, view, route->is_page ? PAGE_FILE : NULL, NULL);
    return site_file_name_is_safe(name) ? g_steal_pointer(&name) : NULL;
}

/* Files have no cookie to remember the language by, so each link to a page must name it. */
static void keep_language(GString *address, Locale locale)
{
    g_autofree char *bare = g_strdup(address->str);
    const Route *route = route_for(bare);
    if (route && route->is_page && !take_language(bare, &locale))
        g_string_append_printf(address, "%c" LANGUAGE_QUERY "=%s", strchr(bare, '?') ? '&' : '?',
                               locale_tag(locale));
}

static Locale locale_of_file(const char *name)
{
    for (Locale locale = 0; locale < LOCALE_COUNT; locale++)
        if (g_str_has_prefix(name, locale_tag(locale)) && name[strlen(locale_tag(locale))] == '/')
            return locale;
    return LOCALE_ENGLISH;
}

typedef struct {
    GString *out;
    const char *to_root;
    const char *live_url;
    GPtrArray *found;
    Locale locale;
} Relinking;

/* `value` is as the page has it: HTML-escaped, and beginning with a slash. */
static void append_link(const Relinking *work, const char *attribute, const char *value)
{
    const char *fragment = value + strcspn(value, "#");
    g_autoptr(GString) address = g_string_new_len(value, fragment - value);
    g_string_replace(address, "&amp;", "&", 0);
    if (work->locale != LOCALE_ENGLISH)
        keep_language(address, work->locale);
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
    Relinking work = {NULL, to_root->str, live_url, found, locale_of_file(name)};
    char *relinked =
        g_regex_replace_eval(links, g_bytes_get_data(html, NULL), (gssize)g_bytes_get_size(html), 0,
                             0, replace_link, &work, NULL);
    return g_bytes_new_take(relinked, strlen(relinked));
}
