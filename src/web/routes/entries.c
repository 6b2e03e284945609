#include "app/find.h"
#include "app/paging.h"
#include "view/entry_json.h"
#include "view/history.h"
#include "web/routes/entry_filters.h"

enum {
    DEFAULT_LIMIT = 100,
    MAX_LIMIT = 500,
};

static Reply *list_entries(Request *request, GError **error)
{
    EntryQuery query;
    if (!entry_filters_read(request, &query, error) ||
        !request_limit(request, DEFAULT_LIMIT, MAX_LIMIT, &query.limit, error))
        return NULL;
    g_autofree char *next_cursor = NULL;
    g_autoptr(GPtrArray) entries =
        entry_query_page(request->app->store, &query, &next_cursor, error);
    if (!entries)
        return NULL;

    RuleContext context = app_rule_context(request->app);
    g_autoptr(json_t) page = json_pack("{s:[], s:s?}", "entries", "next_cursor", next_cursor);
    for (guint i = 0; i < entries->len; i++)
        json_array_append_new(member_get(page, "entries"),
                              entry_document(entries->pdata[i], &context));
    return reply_json(page);
}

const Route entries_route = {
    "GET",
    "/v1/entries",
    "Public entries; takes q, kind, category, state, sort, limit and cursor",
    list_entries,
};

static Reply *get_entry(Request *request, GError **error)
{
    g_autoptr(Entry) entry =
        find_public_entry(request->app, request_parameter(request, "id"), error);
    if (!entry)
        return NULL;
    RuleContext context = app_rule_context(request->app);
    answer_inputs_add_entry(request->inputs, entry, &context);
    g_autoptr(json_t) document = entry_document(entry, &context);
    return reply_json(document);
}

const Route entry_route = {"GET", "/v1/entries/{id}", "One entry", get_entry, .is_brief = TRUE};

static Reply *get_history(Request *request, GError **error)
{
    int limit;
    if (!request_limit(request, DEFAULT_LIMIT, MAX_LIMIT, &limit, error))
        return NULL;
    const char *cursor = request_query(request, "cursor");
    gint64 before = G_MAXINT64;
    if (!paging_read_number(cursor, &before, error))
        return NULL;
    g_autoptr(Entry) entry =
        find_public_entry(request->app, request_parameter(request, "id"), error);
    gboolean has_more;
    HistoryPage wanted = {AUDIENCE_PUBLIC, before, (size_t)limit};
    json_t *rows = entry ? history_page(request->app, entry, &wanted, &has_more, error) : NULL;
    if (!rows)
        return NULL;
    g_autoptr(json_t) page =
        json_pack("{s:s, s:o, s:n}", "id", entry->id, "history", rows, "next_cursor");
    if (has_more)
        member_set_printf(page, "next_cursor", "%" G_GINT64_FORMAT,
                          member_integer(json_array_get(rows, (size_t)limit - 1), "row", 0));
    return reply_json(page);
}

const Route entry_history_route = {
    "GET",
    "/v1/entries/{id}/history",
    "An entry's public history, newest first; takes limit and cursor",
    get_history,
};
