#include "app/find.h"
#include "store/event_store.h"
#include "view/template.h"
#include "web/route.h"

enum {
    FEED_EVENTS = 50
};

static Reply *get_feed(Request *request, GError **error)
{
    App *app = request->app;
    g_autoptr(Entry) entry = find_public_entry(app, request_parameter(request, "id"), error);
    g_autoptr(json_t) events =
        entry ? event_store_page(app->store, &(EventQuery){entry->id, .limit = FEED_EVENTS}, NULL,
                                 error)
              : NULL;
    if (!events)
        return NULL;
    g_autoptr(json_t) context =
        json_pack("{s:s, s:s, s:s, s:s?, s:O, s:O?}", "id", entry->id, "name", entry_name(entry),
                  "site_name", settings_text(app->settings, "site.name"), "site_url",
                  settings_text(app->settings, "site.url"), "events", events, "updated",
                  member_get(json_array_get(events, 0), "at"));
    g_autoptr(GString) feed = g_string_new(NULL);
    if (!template_render(feed, "entry_feed", context, &(TemplateClock){0}, error))
        return NULL;
    return reply_text("application/atom+xml; charset=utf-8", feed->str);
}

const Route entry_feed_route = {
    "GET",    "/agents/{id}/feed.xml", "An Atom feed of what changes in an entry",
    get_feed, .is_exported = TRUE,
};
