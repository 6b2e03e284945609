/* What monitors and operators ask for. */
#include "app/find.h"
#include "app/jobs/freshness.h"
#include "app/jobs/report.h"
#include "base/message.h"
#include "store/event_store.h"
#include "view/metrics.h"
#include "web/route.h"

enum {
    /* The report is built in memory. `assay status --failures` has no such limit. */
    MOST_FAILURES_OF_SOURCE = 10000,
    DEFAULT_EVENTS = 50,
    MOST_EVENTS = 500,
};

static Reply *answer_report(Request *request, GError **error)
{
    const ReportOptions options = {.most_failures = MOST_FAILURES_OF_SOURCE};
    g_autoptr(json_t) report = report_build(request->app, &options, error);
    return report ? reply_json(report) : NULL;
}

const Route build_report_route = {
    "GET",
    "/data/build_report.json",
    "For each source: what succeeded, failed and is overdue, and the quota left",
    answer_report,
    .is_slow = TRUE,
    .is_costly = TRUE,
    .is_exported = TRUE,
};

static Reply *answer_readiness(Request *request, GError **error)
{
    Freshness freshness;
    if (!freshness_get(request->app, &freshness, error))
        return NULL;
    g_autoptr(json_t) document = freshness_to_json(&freshness);
    member_set_text(document, "status", freshness.is_stale ? "stale" : "ready");
    g_autoptr(json_t) complaint = freshness.is_stale ? freshness_complaint(&freshness) : NULL;
    member_set_text(document, "detail", message_text(complaint));
    Reply *reply = reply_json(document);
    reply->status = freshness.is_stale ? 503 : 200;
    reply_set_header(reply, "Cache-Control", "no-store");
    return reply;
}

const Route readiness_route = {
    "GET",
    "/readyz",
    "200 while the store answers and refreshes succeed; otherwise 503",
    answer_readiness,
    .is_uncached = TRUE,
};

static Reply *answer_metrics(Request *request, GError **error)
{
    g_autofree char *text = metrics_text(request->app, error);
    if (!text)
        return NULL;
    Reply *reply = reply_text(METRICS_CONTENT_TYPE, text);
    reply_set_header(reply, "Cache-Control", "no-store");
    return reply;
}

const Route metrics_route = {
    "GET",          "/metrics",      "Staleness, jobs and quotas, for Prometheus",
    answer_metrics, .is_slow = TRUE, .is_costly = TRUE,
};

static Reply *answer_events(Request *request, GError **error)
{
    EventQuery query = {
        .entry_id = request_query(request, "entry"),
        .kind = request_query(request, "kind"),
        .cursor = request_query(request, "cursor"),
    };
    g_autoptr(Entry) entry = NULL;
    if (!request_limit(request, DEFAULT_EVENTS, MOST_EVENTS, &query.limit, error) ||
        (query.entry_id && !(entry = find_public_entry(request->app, query.entry_id, error))))
        return NULL;
    g_autofree char *next = NULL;
    g_autoptr(json_t) events = event_store_page(request->app->store, &query, &next, error);
    if (!events)
        return NULL;
    g_autoptr(json_t) document = json_pack("{sO ss?}", "events", events, "next_cursor", next);
    return reply_json(document);
}

const Route events_route = {
    "GET",
    "/v1/events",
    "What changed, newest first; takes entry, kind, limit and cursor",
    answer_events,
    .is_slow = TRUE,
};
