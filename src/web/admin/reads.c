#include "web/admin/reads.h"

#include "app/admin/log.h"
#include "app/jobs/report.h"
#include "app/lookup/registry_policy.h"
#include "app/search.h"
#include "view/admin/entries.h"
#include "view/admin/queues.h"

enum {
    PAGE_SIZE = 25,
    LARGEST_PAGE = 200,
};

static gboolean read_limit(const Request *request, int *limit, GError **error)
{
    return request_limit(request, PAGE_SIZE, LARGEST_PAGE, limit, error);
}

json_t *read_queues(Request *request, GError **error)
{
    g_autoptr(Transaction) moment = store_begin_read(request->app->store, error);
    json_t *overview = moment ? queues_overview(request->app, error) : NULL;
    return overview ? json_pack("{s:o}", "queues", overview) : NULL;
}

json_t *read_queue(Request *request, GError **error)
{
    int limit;
    const Queue *queue = queue_find(request_parameter(request, "queue"), error);
    g_autoptr(Transaction) moment = queue ? store_begin_read(request->app->store, error) : NULL;
    return moment && read_limit(request, &limit, error)
               ? queue->page(request->app, queue, request_query(request, "cursor"), limit, error)
               : NULL;
}

json_t *read_entries(Request *request, GError **error)
{
    EntryQuery query = {.include_private = TRUE,
                        .text = request_query(request, "q"),
                        .sort = SORT_MATCH,
                        .cursor = request_query(request, "cursor")};
    const char *kind = request_query(request, "kind"),
               *state_given = request_query(request, "state");
    State state = STATE_DISCOVERED;
    if (!read_limit(request, &query.limit, error) ||
        (kind && !(query.kind = kind_parse(kind, error))) ||
        (state_given && !state_parse(state_given, &state, error)) ||
        !search_prepare(request->app, request->app->store, &query, error))
        return NULL;
    query.states = state_given ? STATE_BIT(state) : 0;
    return admin_entries(request->app, query, "entries", error);
}

json_t *read_entry(Request *request, GError **error)
{
    int limit;
    return read_limit(request, &limit, error)
               ? admin_entry(request->app, request_parameter(request, "id"),
                             request_query(request, "cursor"), limit, error)
               : NULL;
}

json_t *read_status(Request *request, GError **error)
{
    int limit;
    return read_limit(request, &limit, error)
               ? report_build(request->app,
                              &(ReportOptions){.include_private = TRUE, .most_failures = limit},
                              error)
               : NULL;
}

json_t *read_policy(Request *request, GError **error)
{
    return registry_policy_document(request->app, error);
}

json_t *read_log(Request *request, GError **error)
{
    int limit;
    return read_limit(request, &limit, error)
               ? log_page(request->app, request_query(request, "operator"),
                          request_query(request, "cursor"), limit, error)
               : NULL;
}
