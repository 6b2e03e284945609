#include "app/find.h"
#include "store/entry_query.h"
#include "view/data_files.h"
#include "view/entry_json.h"
#include "web/route.h"

static Reply *reply_written(App *app, gboolean (*write)(App *, FILE *, GError **), GError **error)
{
    g_autoptr(FILE) file = file_scratch(error);
    if (!file || !write(app, file, error))
        return NULL;
    return reply_file("application/json", g_steal_pointer(&file), error);
}

static Reply *get_signed(Request *request, GError **error)
{
    return reply_written(request->app, write_signed_export, error);
}

const Route signed_data_route = {
    "GET",
    "/data/publications.json",
    "The chain of publications and the latest entries, for `assay audit`",
    get_signed,
    .is_slow = TRUE,
    .is_costly = TRUE,
    .is_exported = TRUE,
};

static Reply *get_latest(Request *request, GError **error)
{
    return reply_written(request->app, write_latest_data, error);
}

const Route latest_data_route = {
    "GET",
    "/data/latest.json",
    "Every public agent, with HVTracker's member names",
    get_latest,
    .is_slow = TRUE,
    .is_costly = TRUE,
    .is_exported = TRUE,
};

static Reply *get_agent(Request *request, GError **error)
{
    g_autoptr(Entry) entry =
        find_public_entry(request->app, request_parameter(request, "id"), error);
    gint64 rank = 0;
    if (!entry || !entry_query_rank(request->app->store, entry, &rank, error))
        return NULL;
    g_autoptr(json_t) document = entry_hvtracker_document(entry, rank);
    return reply_json(document);
}

const Route agent_data_route = {
    "GET",     "/data/agents/{id}.json", "One entry, with HVTracker's member names",
    get_agent, .is_exported = TRUE,
};
