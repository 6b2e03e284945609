#include "app/find.h"
#include "base/text.h"
#include "store/entry_query.h"
#include "view/data_files.h"
#include "view/entry_json.h"
#include "view/feeds/roster_export.h"
#include "web/routes/entry_filters.h"

static Reply *reply_written(Request *request, gboolean (*write)(App *, FILE *, GError **),
                            GError **error)
{
    g_autoptr(FILE) file = file_scratch(error);
    if (!file || !write(request->app, file, error))
        return NULL;
    answer_inputs_add_store(request->inputs);
    return reply_file("application/json", g_steal_pointer(&file), error);
}

static Reply *get_signed(Request *request, GError **error)
{
    return reply_written(request, write_signed_export, error);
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
    return reply_written(request, write_latest_data, error);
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
    get_agent, .is_exported = TRUE,      .rests_on_others = TRUE,
};

static gboolean write_csv_row(Entry *entry, gpointer file, G_GNUC_UNUSED GError **error)
{
    roster_export_entry(file, entry);
    return TRUE;
}

static Reply *get_csv(Request *request, GError **error)
{
    EntryQuery query;
    if (!entry_filters_read(request, &query, error))
        return NULL;
    g_autoptr(FILE) file = file_scratch(error);
    g_autoptr(Transaction) moment = file ? store_begin_read(request->app->store, error) : NULL;
    if (!moment)
        return NULL;
    /* Excel takes a file without this mark for the system's old code page. */
    if (text_equal(request_query(request, "bom"), "true"))
        fputs("\xEF\xBB\xBF", file);
    roster_export_header(file);
    if (!entry_query_each(request->app->store, &query, write_csv_row, file, error))
        return NULL;
    answer_inputs_add_store(request->inputs);
    Reply *reply = reply_file("text/csv; charset=utf-8", g_steal_pointer(&file), error);
    if (reply)
        reply_set_header(reply, "Content-Disposition", "attachment; filename=\"entries.csv\"");
    return reply;
}

const Route csv_route = {
    .method = "GET",
    .pattern = "/data/entries.csv",
    .summary = "Public entries as a CSV roster; takes the filters of /v1/entries, and bom=true",
    .answer = get_csv,
    .is_slow = TRUE,
    .is_costly = TRUE,
    .is_exported = TRUE,
};
