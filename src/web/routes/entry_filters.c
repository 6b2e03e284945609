#include "web/routes/entry_filters.h"

#include "app/search.h"

gboolean entry_filters_read(const Request *request, EntryQuery *query, GError **error)
{
    *query = (EntryQuery){
        .text = request_query(request, "q"),
        .sort = SORT_MATCH,
        .category = request_query(request, "category"),
        .cursor = request_query(request, "cursor"),
    };
    const char *kind = request_query(request, "kind");
    if (kind && !(query->kind = kind_parse(kind, error)))
        return FALSE;
    const char *sort = request_query(request, "sort");
    if ((sort && !entry_sort_parse(sort, &query->sort, error)) ||
        !search_prepare(request->app, request->app->store, query, error))
        return FALSE;

    const char *wanted = request_query(request, "state");
    State state;
    if (!wanted || !state_parse(wanted, &state, error))
        return !wanted;
    query->states = STATE_BIT(state);
    return TRUE;
}
