#include "view/feeds/event_feed.h"

#include "app/find.h"
#include "base/text.h"
#include "store/event_store.h"
#include "view/template.h"

enum {
    FEED_EVENTS = 50
};

/* The entry's page, or the front page for NULL. */
static char *page_url(const App *app, const Entry *entry)
{
    return entry ? app_entry_url(app, "/agents/", entry->id, "")
                 : g_strconcat(app_site_url(app), "/", NULL);
}

static char *feed_url(const App *app, const FeedQuery *query, const char *file, const char *cursor)
{
    g_autofree char *page = page_url(app, query->entry);
    GString *url = g_string_new(page);
    g_string_append_printf(url, "%s%s", query->entry ? "/" : "", file);
    url_add_parameter(url, "kind", query->kind);
    url_add_parameter(url, "cursor", cursor);
    return g_string_free(url, FALSE);
}

/* One event has the same id in every feed, so that a reader of several shows it once. */
static json_t *feed_item(App *app, const json_t *event, GError **error)
{
    g_autoptr(Entry) entry = find_public_entry(app, member_text(event, "entry"), error);
    if (!entry)
        return NULL;
    g_autofree char *site = g_uri_escape_string(app_site_url(app), NULL, FALSE);
    g_autofree char *cursor = g_uri_escape_string(member_text(event, "cursor"), NULL, FALSE);
    g_autofree char *url = page_url(app, entry);
    json_t *item = json_object();
    member_set_printf(item, "id", "urn:assay:%s:event:%s", site, cursor);
    member_set_text(item, "url", url);
    member_set_printf(item, "title", "%s: %s", entry_name(entry), member_text(event, "summary"));
    member_set_text(item, "content_text", member_text(event, "summary"));
    member_set_text(item, "date_published", member_text(event, "at"));
    member_set(item, "tags", json_pack("[O]", member_get(event, "kind")));
    member_set(item, "_assay", json_pack("{s:O}", "event", event));
    return item;
}

static json_t *feed_items(App *app, const FeedQuery *query, char **next_cursor, GError **error)
{
    EventQuery wanted = {.entry_id = query->entry ? query->entry->id : NULL,
                         .kind = query->kind,
                         .cursor = query->cursor,
                         .limit = FEED_EVENTS};
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    g_autoptr(json_t) events =
        moment ? event_store_page(app->store, &wanted, next_cursor, error) : NULL;
    g_autoptr(json_t) items = events ? json_array() : NULL;
    for (size_t i = 0; i < json_array_size(events); i++)
        if (json_array_append_new(items, feed_item(app, json_array_get(events, i), error)) != 0)
            return NULL;
    return g_steal_pointer(&items);
}

/* A JSON Feed whose links lead to `file`. */
static json_t *feed_document(App *app, const FeedQuery *query, const char *file, GError **error)
{
    g_autofree char *next_cursor = NULL;
    json_t *items = feed_items(app, query, &next_cursor, error);
    if (!items)
        return NULL;
    const char *site_name = settings_text(app->settings, "site.name");
    g_autofree char *title =
        g_strdup_printf("%s on %s", query->entry ? entry_name(query->entry) : "Changes", site_name);
    g_autofree char *home = page_url(app, query->entry);
    g_autofree char *self = feed_url(app, query, file, NULL);
    g_autofree char *next = next_cursor ? feed_url(app, query, file, next_cursor) : NULL;
    return json_pack("{s:s, s:s, s:s, s:s, s:s*, s:s, s:[{s:s}], s:o}", "version",
                     "https://jsonfeed.org/version/1.1", "title", title, "home_page_url", home,
                     "feed_url", self, "next_url", next, "language", "en", "authors", "name",
                     site_name, "items", items);
}

json_t *event_feed_json(App *app, const FeedQuery *query, GError **error)
{
    return feed_document(app, query, "feed.json", error);
}

char *event_feed_atom(App *app, const FeedQuery *query, GError **error)
{
    g_autoptr(json_t) feed = feed_document(app, query, "feed.xml", error);
    if (!feed)
        return NULL;
    /* Atom needs a date even when nothing has happened. */
    const char *updated =
        member_text(json_array_get(member_get(feed, "items"), 0), "date_published");
    member_set_text(feed, "updated", updated ? updated : instant_rfc3339(0).text);
    g_autoptr(GString) atom = g_string_new(NULL);
    if (!template_render(atom, "feeds-atom", feed, &(TemplateClock){0}, error))
        return NULL;
    return g_string_free(g_steal_pointer(&atom), FALSE);
}
