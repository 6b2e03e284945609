/* The build report: how each source is doing. */
#pragma once

#include "app/app.h"

typedef struct {
    gboolean include_private; /* name the failures of entries that are not public too */
    gint64 most_failures;     /* to name for each source */
} ReportOptions;

/* {generated_at,
 *  refresh: {finished_at, succeeded_at, age_seconds, stale},
 *  publication: {number, published_at} or null,
 *  totals: {jobs, succeeded, failed, postponed, running, due, overdue},
 *  sources: [{name, summary, the same counts, last_success_at, next_run_at,
 *             turns: {done, failed, postponed, skipped},
 *             quotas: [{name, host, limit, remaining, resets_at, closed_until, requests}],
 *             failures: [{subject, reason, ...}], failures_omitted}]}
 *
 * The caller unrefs. */
MUST_CHECK json_t *report_build(App *app, const ReportOptions *options, GError **error);
