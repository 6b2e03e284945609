#include "app/jobs/refresh.h"

#include "app/audit/witness.h"
#include "app/jobs/freshness.h"
#include "app/jobs/runner.h"
#include "app/jobs/sweep.h"
#include "app/publish.h"
#include "app/registry_key.h"
#include "app/service.h"
#include "base/wait.h"
#include "rules/jobs/backoff.h"
#include "store/jobs/job_marks.h"
#include "store/jobs/job_store.h"
#include "store/record_store.h"

enum {
    IDLE_MS = 1000,
    STEP_MS = 10 * 1000,
    FIRST_RECOVERY_MS = 1000,
    LONGEST_RECOVERY_MS = 60 * 1000,
};

/* Even a sweep that changed nothing is published once a day, and an idle one noted once an hour. */
#define REPUBLISH_MS (20 * HOUR_SECONDS * 1000)
#define NOTE_SWEEP_MS (HOUR_SECONDS * 1000)

static json_t *publish_and_mark(App *app, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(json_t) publication = transaction ? publish(app, error) : NULL;
    gint64 head = 0;
    if (!publication || !record_head(app->store, &head, error) ||
        !job_mark_set(app->store, MARK_PUBLISHED, clock_now_ms(), error) ||
        !job_mark_set(app->store, MARK_PUBLISHED_ROW, head, error) ||
        !transaction_commit(transaction, error))
        return NULL;
    witness_note_latest(app);
    return g_steal_pointer(&publication);
}

json_t *refresh_once(App *app, GCancellable *stop, GError **error)
{
    g_autoptr(json_t) summary =
        sweep_run(app, &(SweepOptions){.is_scheduled = TRUE, .stop = stop}, error);
    if (!summary)
        return NULL;
    json_t *publication = NULL;
    if (!member_is_true(summary, "interrupted") && !(publication = publish_and_mark(app, error)))
        return NULL;
    member_set(summary, "publication", publication);
    return g_steal_pointer(&summary);
}

static gint64 publish_interval_ms(const App *app)
{
    return (gint64)(settings_number(app->settings, "jobs.publish_minutes") * MINUTE_SECONDS * 1000);
}

static gboolean check_publication_due(App *app, gboolean *is_due, GError **error)
{
    gint64 worked_ms = 0, published_ms = 0, published_row = 0, head = 0;
    if (!job_mark_get(app->store, MARK_WORK_DONE, &worked_ms, error) ||
        !job_mark_get(app->store, MARK_PUBLISHED, &published_ms, error) ||
        !job_mark_get(app->store, MARK_PUBLISHED_ROW, &published_row, error) ||
        !record_head(app->store, &head, error))
        return FALSE;
    gint64 waited_ms = clock_now_ms() - published_ms;
    *is_due = head > 0 && worked_ms > published_ms && waited_ms >= publish_interval_ms(app) &&
              (head != published_row || waited_ms >= REPUBLISH_MS);
    return TRUE;
}

static gboolean publish_if_due(App *app, GError **error)
{
    gboolean is_due = FALSE;
    if (!check_publication_due(app, &is_due, error))
        return FALSE;
    /* A machine without the key has said so at its start, and leaves this to one that has it. */
    if (!is_due || !registry_key_check(app, NULL))
        return TRUE;

    /* Asked again under the write lock, so that only the first of several workers publishes. */
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction || !check_publication_due(app, &is_due, error))
        return FALSE;
    if (!is_due)
        return TRUE;
    g_autoptr(json_t) publication = publish_and_mark(app, error);
    if (!publication || !transaction_commit(transaction, error))
        return FALSE;
    app_notice(app, "made publication %" G_GINT64_FORMAT, member_integer(publication, "number", 0));
    return TRUE;
}

/* What a worker has done since it last noted its work. */
typedef struct {
    gint64 began_ms;
    gint64 ended_before;
    gint64 noted_ms;
} RecentWork;

/* A worker that is never idle still takes stock now and then. */
static gboolean note_recent_work(App *app, const Runner *runner, RecentWork *recent, GError **error)
{
    gint64 now_ms = clock_now_ms();
    g_auto(GStrv) holders = job_store_holders(app->store, NULL, error);
    if (!holders)
        return FALSE;
    gboolean is_over = runner_is_idle(runner) && !holders[0];
    if (!is_over && ABS(now_ms - recent->began_ms) < NOTE_SWEEP_MS)
        return TRUE;

    if (runner_ended(runner) > recent->ended_before ||
        ABS(now_ms - recent->noted_ms) >= NOTE_SWEEP_MS) {
        if (!freshness_note_sweep(app, MIN(recent->began_ms, now_ms) / 1000, error))
            return FALSE;
        recent->noted_ms = now_ms;
    }
    recent->began_ms = now_ms;
    recent->ended_before = runner_ended(runner);
    return publish_if_due(app, error);
}

static gboolean work_until_stopped(App *app, GCancellable *stop, GError **error)
{
    g_autoptr(Runner) runner = runner_new(app, job_kinds(), NULL, stop);
    RecentWork recent = {.began_ms = clock_now_ms()};
    if (!job_store_hasten_skipped(app->store, recent.began_ms, error))
        return FALSE;
    do {
        if ((runner_is_idle(runner) || recent.noted_ms == 0) && !runner_plan(runner, error))
            return FALSE;
        if (!runner_work(runner, STEP_MS, error) ||
            (!g_cancellable_is_cancelled(stop) && !note_recent_work(app, runner, &recent, error)))
            return FALSE;
    } while (wait_unless_stopped(runner_is_idle(runner) ? IDLE_MS : 0, stop));
    return TRUE;
}

void refresh_continuously(App *app, GCancellable *stop)
{
    for (int failures = 1;; failures++) {
        gint64 began_ms = clock_steady_ms();
        g_autoptr(GError) error = NULL;
        if (work_until_stopped(app, stop, &error))
            return;
        if (clock_steady_ms() - began_ms > LONGEST_RECOVERY_MS)
            failures = 1;
        gint64 wait_ms =
            backoff_ms(failures, FIRST_RECOVERY_MS, LONGEST_RECOVERY_MS, g_random_double());
        app_notice(app, "jobs are paused for %.1f seconds: %s", (double)wait_ms / 1000,
                   error->message);
        if (!wait_unless_stopped(wait_ms, stop))
            return;
    }
}

static gboolean run_service(App *app, GCancellable *stop, G_GNUC_UNUSED GError **error)
{
    refresh_continuously(app, stop);
    return TRUE;
}

const Service jobs_service = {"jobs", run_service};
