/* An entry's runs, and the pass rates, as JSON and as pages. */
#include "rules/battery/verification.h"
#include "app/battery/runs.h"
#include "app/find.h"
#include "base/message.h"
#include "base/translatable.h"
#include "view/battery/run_view.h"
#include "view/local_time.h"
#include "web/page_reply.h"

enum {
    RUNS_IN_A_PAGE = 50,
    MAX_RUNS_IN_A_PAGE = 200,
};

static json_t *requested_runs(const Request *request, Entry **entry, GError **error)
{
    int limit;
    if (!request_limit(request, RUNS_IN_A_PAGE, MAX_RUNS_IN_A_PAGE, &limit, error))
        return NULL;
    *entry = find_public_entry(request->app, request_parameter(request, "id"), error);
    return *entry
               ? battery_runs(request->app, *entry, request_query(request, "cursor"), limit, error)
               : NULL;
}

static Reply *answer_runs(Request *request, GError **error)
{
    g_autoptr(Entry) entry = NULL;
    g_autoptr(json_t) page = requested_runs(request, &entry, error);
    return page ? reply_json(page) : NULL;
}

const Route runs_route = {"GET", "/v1/entries/{id}/runs",
                          "An entry's runs of the automated checks, newest first", answer_runs,
                          .is_exported = TRUE};

static Reply *answer_runs_page(Request *request, GError **error)
{
    g_autoptr(Entry) entry = NULL;
    g_autoptr(json_t) context = requested_runs(request, &entry, error);
    if (!context)
        return NULL;
    json_t *runs = member_get(context, "runs");
    for (size_t i = 0; i < json_array_size(runs); i++)
        json_array_set_new(runs, i, run_view(json_array_get(runs, i)));
    RuleContext rules = site_rule_context(request->app);
    member_set(context, "verification", axis_describe(&verification_axis, entry, &rules));
    member_set_text(context, "entry_id", entry->id);
    member_set_text(context, "entry_name", entry_name(entry));
    member_set_text(context, "stylesheet", "verification.css");
    json_t *title = message_new(N_("[runs_title] Run history of %s"), entry_name(entry));
    member_set(context, "title_message", title);
    return page_reply(request, "runs", message_text(title), context, error);
}

const Route runs_page_route = {
    "GET",           "/agents/{id}/runs", "An entry's run history", answer_runs_page,
    .is_page = TRUE, .is_exported = TRUE};

static Reply *answer_stats(Request *request, GError **error)
{
    g_autoptr(json_t) stats = battery_stats(request->app, error);
    return stats ? reply_json(stats) : NULL;
}

const Route stats_route = {"GET",
                           "/v1/stats",
                           "Statuses and pass rates of the automated checks",
                           answer_stats,
                           .is_slow = TRUE,
                           .is_costly = TRUE,
                           .is_exported = TRUE};

static Reply *answer_stats_page(Request *request, GError **error)
{
    g_autoptr(json_t) stats = battery_stats(request->app, error);
    g_autoptr(json_t) context = stats ? stats_view(stats) : NULL;
    return context ? page_reply(request, "stats", N_("Pass rates"), context, error) : NULL;
}

const Route stats_page_route = {
    "GET",           "/stats",        N_("Pass rates"),  answer_stats_page,
    .is_page = TRUE, .is_slow = TRUE, .is_costly = TRUE, .is_exported = TRUE};
