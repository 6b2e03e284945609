/* The queue of jobs. A `holder` names one worker; times that end in _ms are milliseconds. */
#pragma once

#include "record/job.h"
#include "store/store.h"

/* A time that never comes, and still fits once it is in milliseconds. */
#define JOB_NEVER ((Instant)1 << 50)

/* Planning. The results are objects of plans, by kind and by subject. The caller unrefs. */
MUST_CHECK json_t *job_store_plans_of_subject(Store *store, const char *subject, GError **error);
MUST_CHECK json_t *job_store_plans_of_kind(Store *store, const char *kind, GError **error);
/* Adds the job, or makes it due at `due` unless it already has this plan. Of jobs that are ready
 * together, the least `place` goes first. These two add to
 * `*growth` what they did to the number of jobs, for job_count_add() in the same transaction. */
MUST_CHECK gboolean job_store_put(Store *store, const char *kind, const char *subject,
                                  const char *plan, Instant due, gint64 place, gint64 *growth,
                                  GError **error);
MUST_CHECK gboolean job_store_drop(Store *store, const char *kind, const char *subject,
                                   gint64 *growth, GError **error);

/* From now on only workers on `machine` may claim the job, whenever it is planned. */
MUST_CHECK gboolean job_store_set_home(Store *store, const char *kind, const char *subject,
                                       const char *machine, GError **error);

typedef struct {
    const char *holder;
    gint64 now_ms;
    gint64 until_ms;
    const char *machine; /* where the holder runs; NULL when there is only one */
} Lease;

/* Adds to `jobs` at most `limit` that are ready and free, longest waiting first; only that of
 * `subject` unless it is NULL. Workers never get the same job, and do not wait for one another. */
MUST_CHECK gboolean job_store_claim(Store *store, const char *kind, const char *subject,
                                    const Lease *lease, guint limit, GPtrArray *jobs,
                                    GError **error);
MUST_CHECK gboolean job_store_renew(Store *store, const Lease *lease, GError **error);

/* Ends the lease and notes the outcome. `next_ms` is when the job may run again. Nothing changes,
 * and `*was_held` is FALSE, unless the job is still this holder's. */
MUST_CHECK gboolean job_store_finish(Store *store, const char *kind, const Job *job,
                                     const Lease *lease, gint64 next_ms, gboolean *was_held,
                                     GError **error);

/* Gives back all of a holder's jobs. */
MUST_CHECK gboolean job_store_release(Store *store, const char *holder, GError **error);

/* Counts a loss against each job of the holder whose lease ends by `by_ms`, and gives them, still
 * held, as [{kind, subject, plan, failures, losses}]. The caller unrefs. */
MUST_CHECK json_t *job_store_note_losses(Store *store, const char *holder, gint64 by_ms,
                                         GError **error);

/* By holder, when the first of its leases ends. The caller unrefs. */
MUST_CHECK json_t *job_store_leases(Store *store, GError **error);

/* Who holds jobs of a kind, or of any when that is NULL. The caller frees. */
MUST_CHECK GStrv job_store_holders(Store *store, const char *kind, GError **error);
MUST_CHECK gboolean job_store_is_held(Store *store, const char *kind, const char *subject,
                                      gboolean *is_held, GError **error);

/* The rest leave jobs that are held alone. */

/* Makes one job ready, or all of the kind when `subject` is NULL. */
MUST_CHECK gboolean job_store_hasten(Store *store, const char *kind, const char *subject,
                                     gint64 now_ms, GError **error);

/* Makes ready the jobs that fall due by `horizon`, a whole period after their last success. */
MUST_CHECK gboolean job_store_hasten_periodic(Store *store, const char *kind, gint64 period,
                                              Instant horizon, gint64 now_ms, GError **error);

/* Makes ready the jobs that were skipped for being offline. */
MUST_CHECK gboolean job_store_hasten_skipped(Store *store, gint64 now_ms, GError **error);

/* Postpones all of the kind that are ready, as `job` was. */
MUST_CHECK gboolean job_store_postpone_ready(Store *store, const char *kind, const Job *job,
                                             gint64 now_ms, gint64 until_ms, GError **error);

/* Counts no further than `limit`. */
MUST_CHECK gboolean job_store_count_ready(Store *store, const char *kind, gint64 now_ms,
                                          gint64 limit, gint64 *count, GError **error);

/* Makes every job that is ever to run again due `now`, and leaves no time later than that. */
MUST_CHECK gboolean job_store_bring_back(Store *store, Instant now, GError **error);
