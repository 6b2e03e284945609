#include "view/metrics.h"

#include "app/jobs/report.h"
#include "store/entry_query.h"

typedef struct {
    const char *name;
    const char *member; /* of the build report: a count, a flag or a time */
    const char *help;
} Metric;

static const Metric refresh_metrics[] = {
    {"assay_refresh_stale", "stale", "1 when no refresh has succeeded within jobs.stale_hours."},
    {"assay_refresh_age_seconds", "age_seconds",
     "Time since the last successful refresh, or else since the first entry was added."},
    {"assay_refresh_last_success_timestamp_seconds", "succeeded_at",
     "When the last successful refresh ended."},
    {0},
};

static const Metric publication_metrics[] = {
    {"assay_publication_number", "number", "The number of the latest publication."},
    {"assay_publication_timestamp_seconds", "published_at", "When it was made."},
    {0},
};

static const Metric source_metrics[] = {
    {"assay_jobs", "jobs", "Jobs that are planned."},
    {"assay_jobs_failed", "failed", "Jobs whose last attempt failed."},
    {"assay_jobs_postponed", "postponed", "Jobs that wait for a quota."},
    {"assay_jobs_running", "running", "Jobs that a worker holds."},
    {"assay_jobs_due", "due", "Jobs that are due."},
    {"assay_jobs_overdue", "overdue", "Jobs that are more than six hours past due."},
    {"assay_source_last_success_timestamp_seconds", "last_success_at",
     "When one of the source's jobs last succeeded."},
    {0},
};

static const Metric quota_metrics[] = {
    {"assay_quota_limit", "limit", "Requests that the quota allows in one window."},
    {"assay_quota_remaining", "remaining", "Requests that are left."},
    {"assay_quota_requests_total", "requests", "Requests that were made."},
    {0},
};

static void begin_metric(GString *out, const char *name, const char *help)
{
    g_string_append_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
                           g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

/* `labels` holds names and values by turns, and is NULL-ended. An unknown value gives no sample. */
static void add_sample(GString *out, const char *name, const char *const *labels,
                       const json_t *object, const char *member)
{
    const json_t *value = member_get(object, member);
    if (!value)
        return;
    g_string_append(out, name);
    for (size_t i = 0; labels && labels[i]; i += 2) {
        g_autoptr(GString) escaped = g_string_new(labels[i + 1]);
        g_string_replace(escaped, "\\", "\\\\", 0);
        g_string_replace(escaped, "\"", "\\\"", 0);
        g_string_replace(escaped, "\n", "\\n", 0);
        g_string_append_printf(out, "%c%s=\"%s\"", i == 0 ? '{' : ',', labels[i], escaped->str);
    }
    gint64 number = json_is_string(value) ? member_instant(object, member)
                                          : json_integer_value(value) + json_is_true(value);
    g_string_append_printf(out, "%s %" G_GINT64_FORMAT "\n", labels ? "}" : "", number);
}

#define LABELS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void add_plain(GString *out, const Metric *metrics, const json_t *object)
{
    for (const Metric *metric = metrics; metric->name; metric++) {
        begin_metric(out, metric->name, metric->help);
        add_sample(out, metric->name, NULL, object, metric->member);
    }
}

static void add_sources(GString *out, const json_t *sources)
{
    for (const Metric *metric = source_metrics; metric->name; metric++) {
        begin_metric(out, metric->name, metric->help);
        for (size_t i = 0; i < json_array_size(sources); i++) {
            const json_t *source = json_array_get(sources, i);
            add_sample(out, metric->name, LABELS("source", member_text(source, "name")), source,
                       metric->member);
        }
    }
}

static void add_turns(GString *out, const json_t *sources)
{
    const char *name = "assay_job_turns_total";
    begin_metric(out, name, "Attempts at jobs, by how they ended.");
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const json_t *source = json_array_get(sources, i);
        json_t *turns = member_get(source, "turns");
        for (void *at = json_object_iter(turns); at; at = json_object_iter_next(turns, at)) {
            const char *outcome = json_object_iter_key(at);
            add_sample(out, name, LABELS("source", member_text(source, "name"), "outcome", outcome),
                       turns, outcome);
        }
    }
}

static void add_quotas(GString *out, const json_t *sources)
{
    g_autoptr(json_t) quotas = json_array();
    for (size_t i = 0; i < json_array_size(sources); i++)
        json_array_extend(quotas, member_get(json_array_get(sources, i), "quotas"));
    for (const Metric *metric = quota_metrics; metric->name; metric++) {
        begin_metric(out, metric->name, metric->help);
        for (size_t i = 0; i < json_array_size(quotas); i++) {
            const json_t *quota = json_array_get(quotas, i);
            add_sample(
                out, metric->name,
                LABELS("quota", member_text(quota, "name"), "host", member_text(quota, "host")),
                quota, metric->member);
        }
    }
}

static gboolean add_entries(GString *out, App *app, GError **error)
{
    static const char *const kinds[] = {KIND_AGENT, KIND_MCP, KIND_SKILL};
    const char *name = "assay_entries";
    begin_metric(out, name, "Public entries.");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        gint64 count = 0;
        if (!entry_query_count(app->store, &(EntryQuery){.kind = kinds[i]}, &count, error))
            return FALSE;
        g_string_append_printf(out, "%s{kind=\"%s\"} %" G_GINT64_FORMAT "\n", name, kinds[i],
                               count);
    }
    return TRUE;
}

char *metrics_text(App *app, GError **error)
{
    g_autoptr(json_t) report = report_build(app, &(ReportOptions){0}, error);
    if (!report)
        return NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    const json_t *sources = member_get(report, "sources");
    add_plain(out, refresh_metrics, member_get(report, "refresh"));
    add_plain(out, publication_metrics, member_get(report, "publication"));
    add_sources(out, sources);
    add_turns(out, sources);
    add_quotas(out, sources);
    return add_entries(out, app, error) ? g_string_free(g_steal_pointer(&out), FALSE) : NULL;
}
