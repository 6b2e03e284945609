#include "web/export/crawler.h"

#include "web/export/site_links.h"
#include "web/language.h"
#include "web/page_reply.h"

#include <string.h>

#define ID_MARK "{id}"

struct Crawler {
    App *app;
    SiteFolder *folder;
    KeptEntries *kept;
    json_t *known_links;
    json_t *met;     /* as keys: addresses that need no second look */
    json_t *pending; /* [address, the address of the page that led there, or null] */
};

enum {
    MAX_MET = 20000
};

/* One address, on its way to the folder. */
typedef struct {
    const char *address;
    const char *previous;
    json_t *files; /* gains the size of each file by its name; may be NULL */
    json_t *links; /* gains as keys the addresses that its pages lead to */
} Visit;

Crawler *crawler_new(App *app, SiteFolder *folder, KeptEntries *kept)
{
    Crawler *crawler = g_new(Crawler, 1);
    *crawler = (Crawler){app, folder, kept, json_object(), json_object(), json_array()};
    return crawler;
}

void crawler_free(Crawler *crawler)
{
    if (!crawler)
        return;
    json_decref(crawler->known_links);
    json_decref(crawler->met);
    json_decref(crawler->pending);
    g_free(crawler);
}

static gboolean is_for_each_entry(const Route *route)
{
    const char *mark = route->is_exported ? strchr(route->pattern, '{') : NULL;
    return mark && g_str_has_prefix(mark, ID_MARK) && !strchr(mark + 1, '{');
}

/* In their own order, since a page's link to itself must give the same file. */
static json_t *query_of(const char *address)
{
    json_t *values = json_object();
    const char *query = strchr(address, '?');
    GUriParamsIter each;
    g_uri_params_iter_init(&each, query ? query + 1 : "", -1, "&", G_URI_PARAMS_WWW_FORM);
    for (char *key, *value; g_uri_params_iter_next(&each, &key, &value, NULL);) {
        member_set_text(values, key, value);
        g_free(key);
        g_free(value);
    }
    return values;
}

static GBytes *body_of(const Reply *reply, GError **error)
{
    if (!reply->file)
        return g_bytes_ref(reply->body);
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(fileno(reply->file), FALSE, error);
    return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
}

gboolean crawler_write_file(Crawler *crawler, const char *name, const Reply *reply, GError **error)
{
    g_autoptr(GBytes) body = body_of(reply, error);
    return body && site_folder_write(crawler->folder, name, body, error);
}

static gboolean write_in(Crawler *crawler, const Visit *visit, Locale locale, const Reply *reply,
                         GError **error)
{
    g_autofree char *address = site_address_in(visit->address, locale);
    g_autofree char *name = site_file_for(address);
    g_autoptr(GBytes) body = body_of(reply, error);
    if (!body)
        return FALSE;
    SitePage page = {name,
                     locale,
                     visit->previous,
                     settings_text(crawler->app->settings, "site.url"),
                     visit->links,
                     crawler->known_links};
    g_autoptr(GBytes) content = reply->source ? site_relink(body, &page) : g_bytes_ref(body);
    if (visit->files)
        member_set(visit->files, name, json_integer((json_int_t)g_bytes_get_size(content)));
    return site_folder_write(crawler->folder, name, content, error);
}

/* What a page shows is the same in every language, so it is worked out once. */
static gboolean write_everywhere(Crawler *crawler, const Visit *visit, const Reply *reply,
                                 GError **error)
{
    if (!write_in(crawler, visit, LOCALE_ENGLISH, reply, error))
        return FALSE;
    for (Locale locale = LOCALE_ENGLISH + 1; reply->source && locale < LOCALE_COUNT; locale++) {
        g_autofree char *path = g_strndup(visit->address, strcspn(visit->address, "?"));
        g_autoptr(json_t) query = query_of(visit->address);
        member_set_text(query, LANGUAGE_QUERY, locale_tag(locale));
        g_autoptr(Reply) page =
            page_reply(&(Request){crawler->app, "GET", path, query, .is_for_export = TRUE},
                       member_text(reply->source, "template"), member_text(reply->source, "title"),
                       member_get(reply->source, "context"), error);
        if (!page || !write_in(crawler, visit, locale, page, error))
            return FALSE;
    }
    return TRUE;
}

/* A route may have nothing for an entry, or refuse it. Only a failure of ours stops the export. */
static gboolean ask(Crawler *crawler, const Visit *visit, GError **error)
{
    g_autofree char *name = site_file_for(visit->address);
    if (!name)
        return TRUE;
    if (!site_folder_claim(crawler->folder, name)) {
        /* No file has this size, so an entry that shares a name with another is made again. */
        if (visit->files)
            member_set(visit->files, name, json_integer(-1));
        return TRUE;
    }
    g_autofree char *path = g_strndup(visit->address, strcspn(visit->address, "?"));
    g_autoptr(json_t) query = query_of(visit->address);
    g_autoptr(Reply) reply =
        route_answer(&(Request){crawler->app, "GET", path, query, .is_for_export = TRUE});
    if (reply->status >= 500)
        return fail(error, ERROR_UNAVAILABLE, "%s could not be made", visit->address);
    return reply->status != 200 || write_everywhere(crawler, visit, reply, error);
}

/* Leaves in `links` only those that an entry's own turn does not export. */
static void queue_links(Crawler *crawler, json_t *links, const char *from)
{
    if (json_object_size(crawler->met) >= MAX_MET)
        json_object_clear(crawler->met);
    const char *address;
    json_t *mark;
    void *next;
    json_object_foreach_safe(links, next, address, mark) {
        if (!json_object_get(crawler->met, address)) {
            const Route *route = strchr(address, '?') ? NULL : route_find("GET", address);
            gboolean is_followed = !route || !is_for_each_entry(route);
            member_set(crawler->met, address, json_boolean(is_followed));
            if (is_followed)
                json_array_append_new(crawler->pending, json_pack("[s, s?]", address, from));
        }
        if (!member_is_true(crawler->met, address))
            json_object_del(links, address);
    }
}

gboolean crawler_follow_links(Crawler *crawler, GError **error)
{
    for (size_t count; (count = json_array_size(crawler->pending)) > 0;) {
        g_autoptr(json_t) next = json_incref(json_array_get(crawler->pending, count - 1));
        json_array_remove(crawler->pending, count - 1);
        g_autoptr(json_t) links = json_object();
        Visit visit = {json_string_value(json_array_get(next, 0)),
                       json_string_value(json_array_get(next, 1)), NULL, links};
        if (!ask(crawler, &visit, error))
            return FALSE;
        queue_links(crawler, links, visit.address);
    }
    return TRUE;
}

gboolean crawler_export_address(Crawler *crawler, const char *address, GError **error)
{
    json_array_append_new(crawler->pending, json_pack("[s, n]", address));
    return crawler_follow_links(crawler, error);
}

gboolean crawler_put(Crawler *crawler, const char *address, const Reply *reply, GError **error)
{
    g_autofree char *name = site_file_for(address);
    g_autoptr(json_t) links = json_object();
    site_folder_claim(crawler->folder, name);
    if (!write_everywhere(crawler, &(Visit){address, .links = links}, reply, error))
        return FALSE;
    queue_links(crawler, links, NULL);
    return TRUE;
}

static gboolean keep_files(Crawler *crawler, json_t *files, GError **error)
{
    const char *name;
    json_t *bytes;
    json_object_foreach(files, name, bytes)
        if (!site_folder_keep(crawler->folder, name, json_integer_value(bytes), error))
            return FALSE;
    return TRUE;
}

gboolean crawler_export_entry(Crawler *crawler, const Entry *entry, GError **error)
{
    g_autoptr(json_t) note = kept_entries_note(crawler->kept, crawler->app, entry, error);
    json_t *files = member_get(note, "files"), *links = member_get(note, "links");
    gboolean is_kept = json_object_size(files) > 0;
    if (!note || !keep_files(crawler, files, error))
        return FALSE;

    g_autofree char *escaped = g_uri_escape_string(entry->id, NULL, FALSE);
    for (const Route *const *route = routes; *route; route++) {
        if (!is_for_each_entry(*route) || (is_kept && !(*route)->rests_on_others))
            continue;
        g_autoptr(GString) address = g_string_new((*route)->pattern);
        g_string_replace(address, ID_MARK, escaped, 1);
        Visit visit = {address->str, NULL, (*route)->rests_on_others ? NULL : files, links};
        if (!ask(crawler, &visit, error))
            return FALSE;
    }
    queue_links(crawler, links, NULL);
    kept_entries_add(crawler->kept, entry->id, note);
    return crawler_follow_links(crawler, error);
}
