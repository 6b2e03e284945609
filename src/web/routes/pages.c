#include "view/leaderboard.h"
#include "web/page_reply.h"
#include "web/routes/entry_filters.h"

static Reply *leaderboard(Request *request, GError **error)
{
    EntryQuery query;
    if (!entry_filters_read(request, &query, error))
        return NULL;
    g_autoptr(json_t) context =
        leaderboard_context(request->app, &query, query.states == STATE_BIT(STATE_LEGACY), error);
    return context ? page_reply(request, "leaderboard", "Leaderboard", context, error) : NULL;
}

const Route leaderboard_route = {
    "GET",
    "/",
    "The leaderboard; takes q, kind, category, sort and cursor",
    leaderboard,
    .is_page = TRUE,
    .is_exported = TRUE,
};
