#include "web/export/site_links.h"

#include "base/digest.h"
#include "base/text.h"
#include "web/export/site_folder.h"
#include "web/language.h"
#include "web/route.h"

#include <string.h>

#define PAGE_FILE "index.html"
#define PREVIOUS_MARK " rel=\"prev\""

enum {
    MAX_KNOWN_LINKS = 20000
};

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

char *site_address_in(const char *address, Locale locale)
{
    return g_strdup_printf("%s%c" LANGUAGE_QUERY "=%s", address, strchr(address, '?') ? '&' : '?',
                           locale_tag(locale));
}

/* Where an address with no language leads from the root, escaped; NULL when to no file. Borrowed
 * until the next call. */
static const char *link_from_root(json_t *known, const char *address)
{
    if (!json_object_get(known, address)) {
        if (json_object_size(known) >= MAX_KNOWN_LINKS)
            json_object_clear(known);
        g_autofree char *name = site_file_for(address);
        if (name && route_for(address)->is_page)
            name[strlen(name) - strlen(PAGE_FILE)] = '\0';
        g_autofree char *escaped = name ? g_uri_escape_string(name, "/", FALSE) : NULL;
        member_set_text(known, address, escaped);
    }
    return member_text(known, address);
}

typedef struct {
    const SitePage *page;
    GString *out;
    GString *to_root;
} Relinking;

typedef struct {
    const char *start; /* the space before it */
    const char *name;
    char *value; /* as the page has it: HTML-escaped, and beginning with a slash */
    const char *end;
} Attribute;

static gboolean append_file_link(const Relinking *work, const Attribute *link)
{
    const SitePage *page = work->page;
    const char *fragment = link->value + strcspn(link->value, "#");
    g_autoptr(GString) address = g_string_new_len(link->value, fragment - link->value);
    g_string_replace(address, "&amp;", "&", 0);
    /* Files have no cookie to remember the language by, so a link keeps its page's. */
    Locale locale = page->locale;
    take_language(address->str, &locale);
    /* Paging backwards has cursors of its own, which would make every list a second time. */
    if (page->previous && strncmp(link->end, PREVIOUS_MARK, strlen(PREVIOUS_MARK)) == 0)
        g_string_assign(address, page->previous);

    const char *path = link_from_root(page->known_links, address->str);
    if (!path)
        return FALSE;
    gboolean is_in_folder = locale != LOCALE_ENGLISH && (!*path || g_str_has_suffix(path, "/"));
    const char *const parts[] = {" ",
                                 link->name,
                                 "=\"",
                                 work->to_root->str,
                                 is_in_folder ? locale_tag(locale) : "",
                                 is_in_folder ? "/" : "",
                                 path,
                                 fragment,
                                 "\""};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append(work->out, parts[i]);
    member_set(page->found, address->str, json_true());
    return TRUE;
}

static void append_link(const Relinking *work, const Attribute *link)
{
    gboolean is_link = text_equal(link->name, "href") || text_equal(link->name, "src");
    if (is_link && append_file_link(work, link))
        return;
    if (work->page->live_url && !text_equal(link->name, "data-post")) {
        g_autofree char *base = g_markup_escape_text(work->page->live_url, -1);
        g_string_append_printf(work->out, " %s=\"%s%s\"", link->name, base, link->value);
    } else if (text_equal(link->name, "action")) {
        g_string_append(work->out, " hidden");
    }
}

/* The next attribute with an address on this site. Templates escape quotation marks, so this
 * sequence can only be one. The caller frees its value. */
static gboolean find_link(const char *text, Attribute *link)
{
    static const char *const names[] = {"href", "src", "action", "data-post"};
    for (const char *at = text; (at = strstr(at, "=\"/")); at++) {
        const char *value = at + strlen("=\"");
        const char *close = strchr(value, '"');
        for (size_t i = 0; close && value[1] != '/' && i < G_N_ELEMENTS(names); i++) {
            size_t length = strlen(names[i]);
            if ((size_t)(at - text) <= length || memcmp(at - length, names[i], length) != 0 ||
                !g_ascii_isspace(*(at - length - 1)))
                continue;
            *link = (Attribute){at - length - 1, names[i], g_strndup(value, (gsize)(close - value)),
                                close + 1};
            return TRUE;
        }
    }
    return FALSE;
}

GBytes *site_relink(GBytes *html, const SitePage *page)
{
    g_autoptr(GString) to_root = g_string_new(strchr(page->name, '/') ? "" : "./");
    for (const char *slash = strchr(page->name, '/'); slash; slash = strchr(slash + 1, '/'))
        g_string_append(to_root, "../");

    gsize length = g_bytes_get_size(html);
    g_autofree char *text = g_strndup(g_bytes_get_data(html, NULL), length);
    Relinking work = {page, g_string_sized_new(length + length / 8), to_root};
    const char *rest = text ? text : "";
    for (Attribute link; find_link(rest, &link); rest = link.end) {
        g_string_append_len(work.out, rest, link.start - rest);
        append_link(&work, &link);
        g_free(link.value);
    }
    return g_string_free_to_bytes(g_string_append(work.out, rest));
}
