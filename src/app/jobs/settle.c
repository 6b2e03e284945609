#include "app/jobs/settle.h"

#include "app/jobs/planner.h"
#include "base/wait.h"
#include "rules/jobs/backoff.h"
#include "store/jobs/job_marks.h"
#include "store/jobs/job_store.h"
#include "store/jobs/job_tally.h"

#define LONGEST_BACKOFF_MS (6 * HOUR_SECONDS * 1000)

/* A server that is offline looks again this often; any new sweep does so at once. */
#define SKIPPED_FOR_MS (HOUR_SECONDS * 1000)

/* A worker holds many jobs, so its death says little of any one of them until it recurs. */
#define LOSSES_THAT_FAIL 3

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

static gint64 after_failure_ms(const App *app, const Job *job, gint64 now_ms)
{
    gint64 first_ms = (gint64)(settings_number(app->settings, "jobs.retry_seconds") * 1000);
    return now_ms + backoff_ms(job->failures + 1, first_ms, MAX(first_ms, LONGEST_BACKOFF_MS),
                               g_random_double());
}

static gint64 next_turn_ms(const App *app, const JobKind *kind, const Job *job, gint64 now_ms)
{
    gint64 asked_ms = CLAMP(job->next, 0, JOB_NEVER) * 1000;
    switch (job->outcome) {
    case JOB_DONE: {
        gint64 period = job_kind_period(kind, app->settings);
        if (asked_ms > 0)
            return MAX(asked_ms, now_ms + 1000);
        return period > 0 ? now_ms + period * 1000 : JOB_NEVER * 1000;
    }
    case JOB_FAILED:
        return MAX(asked_ms, after_failure_ms(app, job, now_ms));
    case JOB_POSTPONED:
        return MAX(asked_ms, now_ms + 1000);
    case JOB_SKIPPED:
        return now_ms + SKIPPED_FOR_MS;
    default:
        return now_ms;
    }
}

static gboolean count_turns(Store *store, const JobKind *kind, const gint64 *turns, gint64 now_ms,
                            GError **error)
{
    for (JobOutcome outcome = JOB_DONE; outcome <= JOB_SKIPPED; outcome++)
        if (turns[outcome] > 0 &&
            !job_totals_add(store, kind->name, outcome, turns[outcome], error))
            return FALSE;
    return turns[JOB_DONE] == 0 ||
           (job_mark_set(store, MARK_WORK_DONE, clock_now_ms(), error) &&
            job_count_note_success(store, kind->name, now_ms / 1000, error));
}

static gboolean settle_together(App *app, const JobKind *kind, const char *holder, Job **jobs,
                                guint count, gint64 *done, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction)
        return FALSE;
    const Lease lease = {holder, clock_now_ms()};
    g_autoptr(GPtrArray) to_save = g_ptr_array_new();
    gint64 turns[JOB_SKIPPED + 1] = {0};
    for (guint i = 0; i < count; i++) {
        Job *job = jobs[i];
        gboolean was_held = FALSE;
        gint64 next_ms = next_turn_ms(app, kind, job, lease.now_ms);
        if (!job_store_finish(app->store, kind->name, job, &lease, next_ms, &was_held, error))
            return FALSE;
        if (job->outcome == JOB_POSTPONED && turns[JOB_POSTPONED] == 0 &&
            !job_store_postpone_ready(app->store, kind->name, job, lease.now_ms, next_ms, error))
            return FALSE;
        turns[job->outcome] += was_held;
        if (was_held && job->result)
            g_ptr_array_add(to_save, job);
    }
    if ((to_save->len > 0 && !job_kind_save(kind, app, to_save, error)) ||
        !count_turns(app->store, kind, turns, lease.now_ms, error) ||
        !transaction_commit(transaction, error))
        return FALSE;
    *done += turns[JOB_DONE];
    return TRUE;
}

static gboolean settle_alone(App *app, const JobKind *kind, const char *holder, Job *job,
                             gint64 *done, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (settle_together(app, kind, holder, &job, 1, done, &cause))
        return TRUE;
    /* The cause may name a file or a server, so it is for the operator and not for the report. */
    app_notice(app, "%s: cannot save the result for %s: %s", kind->name, job->subject,
               cause ? cause->message : "no cause was given");
    g_clear_pointer(&job->result, json_decref);
    job->next = 0;
    job_fail(job, "the result could not be saved");
    return settle_together(app, kind, holder, &job, 1, done, error);
}

gboolean settle_jobs(App *app, const JobKind *kind, const char *holder, GPtrArray *jobs,
                     gint64 *done, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (settle_together(app, kind, holder, (Job **)jobs->pdata, jobs->len, done, &cause))
        return TRUE;
    for (guint i = 0; i < jobs->len; i++)
        if (!settle_alone(app, kind, holder, jobs->pdata[i], done, error))
            return FALSE;
    return TRUE;
}

static gboolean settle_loss(App *app, const json_t *lost, const Lease *lease, GError **error)
{
    const char *kind = member_text(lost, "kind");
    gint64 losses = member_integer(lost, "losses", 0);
    g_autoptr(Job) job = g_new(Job, 1);
    *job = (Job){.subject = g_strdup(member_text(lost, "subject")),
                 .plan = g_strdup(member_text(lost, "plan")),
                 .failures = (int)member_integer(lost, "failures", 0)};
    gboolean was_held;
    if (losses < LOSSES_THAT_FAIL)
        return job_store_finish(app->store, kind, job, lease, 0, &was_held, error);

    /* The waits differ by chance, which parts a job that kills workers from those beside it. */
    job_fail(job, "%" G_GINT64_FORMAT " workers died or fell silent while they held it", losses);
    return job_store_finish(app->store, kind, job, lease, after_failure_ms(app, job, lease->now_ms),
                            &was_held, error) &&
           job_totals_add(app->store, kind, JOB_FAILED, 1, error);
}

gboolean settle_losses(App *app, const char *holder, gint64 by_ms, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(json_t) lost =
        transaction ? job_store_note_losses(app->store, holder, by_ms, error) : NULL;
    const Lease lease = {holder, clock_now_ms()};
    for (size_t i = 0; i < json_array_size(lost); i++)
        if (!settle_loss(app, json_array_get(lost, i), &lease, error))
            return FALSE;
    if (!lost || !transaction_commit(transaction, error))
        return FALSE;
    if (json_array_size(lost) > 0)
        app_notice(app, "took back %zu jobs from a worker that died or fell silent",
                   json_array_size(lost));
    return TRUE;
}
