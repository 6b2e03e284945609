#include "app/find.h"
#include "view/feeds/event_feed.h"
#include "web/route.h"

/* `*entry` stays NULL on a route without an id. */
static gboolean read_query(const Request *request, FeedQuery *query, Entry **entry, GError **error)
{
    const char *id = request_parameter(request, "id");
    if (id && !(*entry = find_public_entry(request->app, id, error)))
        return FALSE;
    answer_inputs_add_store(request->inputs);
    *query = (FeedQuery){*entry, request_query(request, "kind"), request_query(request, "cursor")};
    return TRUE;
}

static Reply *get_atom(Request *request, GError **error)
{
    FeedQuery query;
    g_autoptr(Entry) entry = NULL;
    if (!read_query(request, &query, &entry, error))
        return NULL;
    g_autofree char *feed = event_feed_atom(request->app, &query, error);
    return feed ? reply_text("application/atom+xml; charset=utf-8", feed) : NULL;
}

static Reply *get_json(Request *request, GError **error)
{
    FeedQuery query;
    g_autoptr(Entry) entry = NULL;
    if (!read_query(request, &query, &entry, error))
        return NULL;
    g_autoptr(json_t) feed = event_feed_json(request->app, &query, error);
    if (!feed)
        return NULL;
    Reply *reply = reply_json(feed);
    reply_set_header(reply, "Content-Type", "application/feed+json");
    return reply;
}

const Route atom_feed_route = {
    .method = "GET",
    .pattern = "/feed.xml",
    .summary = "An Atom feed of what changes in the registry; takes kind and cursor",
    .answer = get_atom,
    .is_slow = TRUE,
    .is_exported = TRUE,
};

const Route json_feed_route = {
    .method = "GET",
    .pattern = "/feed.json",
    .summary = "A JSON Feed of what changes in the registry; takes kind and cursor",
    .answer = get_json,
    .is_slow = TRUE,
    .is_exported = TRUE,
};

const Route entry_atom_feed_route = {
    .method = "GET",
    .pattern = "/agents/{id}/feed.xml",
    .summary = "An Atom feed of what changes in an entry; takes kind and cursor",
    .answer = get_atom,
    .is_exported = TRUE,
};

const Route entry_json_feed_route = {
    .method = "GET",
    .pattern = "/agents/{id}/feed.json",
    .summary = "A JSON Feed of what changes in an entry; takes kind and cursor",
    .answer = get_json,
};
