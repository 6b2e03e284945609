#include "app/jobs/report.h"

#include "app/jobs/freshness.h"
#include "app/jobs/job_kind.h"
#include "base/text.h"
#include "base/wait.h"
#include "store/jobs/budget_store.h"
#include "store/jobs/job_tally.h"
#include "store/publication_store.h"

static const char *const counts[] = {"jobs",    "succeeded", "failed", "postponed",
                                     "running", "due",       "overdue"};

/* What the store has for all sources together. */
typedef struct {
    json_t *tallies;
    json_t *turns;
    json_t *budgets;
} Figures;

static json_t *count_or_null(gint64 count)
{
    return count < 0 ? json_null() : json_integer(count);
}

static json_t *time_or_null(gint64 time_ms)
{
    return json_instant(time_ms > 0 ? (time_ms + 999) / 1000 : INSTANT_UNKNOWN);
}

static json_t *describe_quota(const json_t *stored, gint64 now_ms)
{
    const Budget budget = budget_from_json(member_get(stored, "state"));
    const BudgetBalance balance = budget_balance(&budget, now_ms);
    gint64 open_ms = 0;
    gboolean is_open = budget_state(&budget, now_ms, &open_ms) == BUDGET_OPEN;

    json_t *quota = json_object();
    member_set_text(quota, "name", member_text(stored, "name"));
    member_set_text(quota, "host", member_text(stored, "host"));
    member_set(quota, "limit", count_or_null(balance.limit));
    member_set(quota, "remaining", count_or_null(balance.remaining));
    member_set(quota, "resets_at", time_or_null(balance.reset_ms));
    member_set(quota, "closed_until", time_or_null(is_open ? 0 : open_ms));
    member_set(quota, "requests", json_integer(budget.spent));
    return quota;
}

static json_t *describe_quotas(const App *app, const json_t *budgets, const char *source)
{
    gint64 now_ms = app->as_of == INSTANT_UNKNOWN ? clock_now_ms() : app->as_of * 1000;
    json_t *quotas = json_array();
    for (size_t i = 0; i < json_array_size(budgets); i++) {
        const json_t *stored = json_array_get(budgets, i);
        if (text_equal(member_text(stored, "source"), source))
            json_array_append_new(quotas, describe_quota(stored, now_ms));
    }
    return quotas;
}

static json_t *describe_turns(const json_t *stored)
{
    json_t *turns = json_object();
    for (JobOutcome outcome = JOB_DONE; outcome <= JOB_SKIPPED; outcome++) {
        const char *name = job_outcome_name(outcome);
        member_set(turns, name, json_integer(member_integer(stored, name, 0)));
    }
    return turns;
}

static json_t *describe_source(App *app, const JobKind *kind, const Figures *figures,
                               const ReportOptions *options, GError **error)
{
    const json_t *tally = member_get(figures->tallies, kind->name);
    gint64 failed = member_integer(tally, "failed", 0);
    json_t *failures = failed > 0 && options->most_failures > 0
                           ? job_tally_failures(app->store, kind->name, options->include_private,
                                                options->most_failures, error)
                           : json_array();
    if (!failures)
        return NULL;

    json_t *source = json_pack("{ss ss?}", "name", kind->name, "summary", kind->summary);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        member_set(source, counts[i], json_integer(member_integer(tally, counts[i], 0)));
    member_set(source, "last_success_at", json_or_null(member_get(tally, "last_success_at")));
    member_set(source, "next_run_at", json_or_null(member_get(tally, "next_run_at")));
    member_set(source, "turns", describe_turns(member_get(figures->turns, kind->name)));
    member_set(source, "quotas", describe_quotas(app, figures->budgets, kind->name));
    member_set(source, "failures", failures);
    member_set(source, "failures_omitted",
               json_integer(failed - (gint64)json_array_size(failures)));
    return source;
}

static gboolean add_sources(App *app, json_t *report, const ReportOptions *options, GError **error)
{
    g_autoptr(json_t) tallies = job_tally(app->store, app_now(app), error);
    g_autoptr(json_t) turns = tallies ? job_totals(app->store, error) : NULL;
    g_autoptr(json_t) budgets = turns ? budget_store_list(app->store, error) : NULL;
    if (!budgets)
        return FALSE;

    const Figures figures = {tallies, turns, budgets};
    json_t *totals = json_object(), *sources = json_array();
    member_set(report, "totals", totals);
    member_set(report, "sources", sources);
    for (const JobKind *const *kind = job_kinds(); *kind; kind++) {
        json_t *source = describe_source(app, *kind, &figures, options, error);
        if (!source)
            return FALSE;
        json_array_append_new(sources, source);
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
            member_set(totals, counts[i],
                       json_integer(member_integer(totals, counts[i], 0) +
                                    member_integer(source, counts[i], 0)));
    }
    return TRUE;
}

static json_t *describe_publication(const json_t *publication)
{
    if (!publication)
        return json_null();
    return json_pack("{sO so}", "number", member_get(publication, "number"), "published_at",
                     json_or_null(member_get(member_get(publication, "manifest"), "published_at")));
}

json_t *report_build(App *app, const ReportOptions *options, GError **error)
{
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    Freshness freshness;
    g_autoptr(json_t) publication = NULL;
    if (!moment || !freshness_get(app, &freshness, error) ||
        !publication_get(app->store, PUBLICATION_LATEST, &publication, error))
        return NULL;

    g_autoptr(json_t) report = json_object();
    member_set(report, "generated_at", json_instant(app_now(app)));
    member_set(report, "refresh", freshness_to_json(&freshness));
    member_set(report, "publication", describe_publication(publication));
    return add_sources(app, report, options, error) ? g_steal_pointer(&report) : NULL;
}
