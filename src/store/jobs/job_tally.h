/* What the queue can tell of past and coming work. */
#pragma once

#include "record/job.h"
#include "store/store.h"

/* A job that is this long past due is overdue. */
#define OVERDUE_AFTER_SECONDS (6 * HOUR_SECONDS)

/* By kind: {jobs, succeeded, failed, postponed, running, due, overdue, is_due_within_day,
 * last_success_at, next_run_at}. A job has succeeded or failed as its last real attempt did.
 * It reads only the jobs that are due, held or in trouble. The caller unrefs. */
MUST_CHECK json_t *job_tally(Store *store, Instant now, GError **error);

typedef struct {
    gint64 jobs, unfinished; /* the second have never succeeded */
    gboolean has_failed;     /* one of those */
} FirstTurns;

MUST_CHECK gboolean job_tally_first_turns(Store *store, const char *kind, FirstTurns *turns,
                                          GError **error);

/* What job_tally() relies on for the rest. */
MUST_CHECK gboolean job_count_add(Store *store, const char *kind, gint64 growth, GError **error);
MUST_CHECK gboolean job_count_note_success(Store *store, const char *kind, Instant at,
                                           GError **error);

/* [{subject, reason, failures, failed_at, last_success_at, next_try_at}] for at most `limit` jobs
 * whose last attempt failed, by subject. The caller unrefs. */
MUST_CHECK json_t *job_tally_failures(Store *store, const char *kind, gboolean include_private,
                                      gint64 limit, GError **error);

/* [{kind, subject, outcome, reason, next_try_at}] for the next page of jobs that ended without
 * success since `since_ms`. `after` is the last element of the page before, or NULL.
 * The caller unrefs. */
MUST_CHECK json_t *job_tally_problems(Store *store, gint64 since_ms, const json_t *after,
                                      GError **error);

/* Counters that never fall: by kind, the turns that ended in each outcome. The caller unrefs. */
MUST_CHECK json_t *job_totals(Store *store, GError **error);
MUST_CHECK gboolean job_totals_add(Store *store, const char *kind, JobOutcome outcome, gint64 turns,
                                   GError **error);

/* When the record's first row was written; left alone when there is none. */
MUST_CHECK gboolean job_tally_record_began(Store *store, Instant *began, GError **error);
