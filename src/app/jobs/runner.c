#include "app/jobs/runner.h"

#include "app/jobs/clock_watch.h"
#include "app/jobs/crew.h"
#include "app/jobs/holder.h"
#include "app/jobs/planner.h"
#include "app/jobs/settle.h"
#include "base/text.h"
#include "base/wait.h"
#include "store/entry_store.h"
#include "store/jobs/job_store.h"

enum {
    TICK_MS = 100,
    LOOK_AGAIN_MS = 1000,
    FOLLOW_ENTRIES_MS = 30 * 1000,
    ASK_KINDS_MS = 60 * 1000,
    MOST_IN_CLAIM = 1000,
    /* Results are saved together, which spares the disk and lets unchanged ones share a row. */
    SETTLE_EVERY_MS = 1000,
    MOST_UNSETTLED = 500,
    RENEWALS_IN_LEASE = 3,
};

/* The jobs of one kind that this runner holds. */
typedef struct {
    const JobKind *kind;
    GPtrArray *claimed;   /* of Job: not yet begun */
    guint batches;        /* under way */
    GPtrArray *unsettled; /* of Job */
    gint64 settle_at_ms;
    gint64 drained_at_ms; /* when the queue last had no more; 0 when it may have */
    gboolean has_news;    /* it has saved results that planning has not seen */
    gint64 done;
} Lane;

struct Runner {
    App *app;
    const char *const *subjects;
    GCancellable *stop;
    char *holder;
    Planner planner;
    Crew *crew; /* NULL while idle */
    Lane *lanes, *lanes_end;
    gint64 renew_at_ms, follow_at_ms, ask_at_ms; /* by the steady clock, as are the lanes' */
    ClockWatch clock_watch;
    gint64 ended;
};

static GPtrArray *jobs_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
}

static guint batch_size(const JobKind *kind)
{
    return MAX(kind->batch_size, 1);
}

static guint concurrency(const JobKind *kind)
{
    return MAX(kind->concurrency, 1);
}

gboolean job_kind_can_run(const JobKind *kind, const App *app)
{
    return kind->is_local || !app->offline ||
           !text_is_empty(settings_text(app->settings, "net.allow"));
}

Runner *runner_new(App *app, const JobKind *const *kinds, const char *const *subjects,
                   GCancellable *stop)
{
    size_t count = 0;
    while (kinds[count])
        count++;
    Runner *runner = g_new(Runner, 1);
    *runner = (Runner){app, subjects, stop, holder_new(), .planner = {app, kinds, stop}};
    runner->lanes = runner->lanes_end = g_new(Lane, count + 1);
    for (; *kinds; kinds++)
        if (job_kind_can_run(*kinds, app))
            *runner->lanes_end++ = (Lane){*kinds, jobs_new(), .unsettled = jobs_new()};
    return runner;
}

static Lane *lane_named(const Runner *runner, const char *name)
{
    for (Lane *lane = runner->lanes; lane < runner->lanes_end; lane++)
        if (text_equal(lane->kind->name, name))
            return lane;
    return NULL;
}

gint64 runner_done(const Runner *runner, const JobKind *kind)
{
    const Lane *lane = lane_named(runner, kind->name);
    return lane ? lane->done : 0;
}

static gboolean has_no_more_to_do(const Lane *lane)
{
    return lane->drained_at_ms > 0 && lane->claimed->len == 0 && lane->batches == 0;
}

static gboolean is_idle(const Lane *lane)
{
    return has_no_more_to_do(lane) && lane->unsettled->len == 0 && !lane->has_news;
}

gboolean runner_is_idle(const Runner *runner)
{
    for (const Lane *lane = runner->lanes; lane < runner->lanes_end; lane++)
        if (!is_idle(lane))
            return FALSE;
    return TRUE;
}

static Lease lease_from_now(const Runner *runner)
{
    double seconds = settings_number(runner->app->settings, "jobs.lease_seconds");
    gint64 now_ms = clock_now_ms();
    return (Lease){runner->holder, now_ms, now_ms + (gint64)(seconds * 1000),
                   store_is_postgres(runner->app->store) ? machine_name(runner->app) : NULL};
}

/* The new lease runs from when the turn to write comes, which a long publication may delay. */
static gboolean renew_leases(Runner *runner, GError **error)
{
    if (!runner->crew || clock_steady_ms() < runner->renew_at_ms)
        return TRUE;
    g_autoptr(Transaction) transaction = store_begin_light_write(runner->app->store, error);
    const Lease lease = lease_from_now(runner);
    runner->renew_at_ms = clock_steady_ms() + (lease.until_ms - lease.now_ms) / RENEWALS_IN_LEASE;
    return transaction && job_store_renew(runner->app->store, &lease, error) &&
           transaction_commit(transaction, error);
}

gboolean runner_plan(Runner *runner, GError **error)
{
    gint64 now_ms = clock_steady_ms();
    if (!clock_watch_look(&runner->clock_watch, runner->app, error))
        return FALSE;
    if (now_ms >= runner->ask_at_ms) {
        runner->ask_at_ms = now_ms + ASK_KINDS_MS;
        if (!planner_ask_kinds(&runner->planner, error))
            return FALSE;
    }
    runner->follow_at_ms = now_ms + FOLLOW_ENTRIES_MS;
    for (Lane *lane = runner->lanes; lane < runner->lanes_end; lane++) {
        lane->drained_at_ms = 0;
        lane->has_news = FALSE;
    }
    return holders_take_back(runner->app, runner->holder, error) &&
           (runner->subjects ? planner_plan_entries(&runner->planner, runner->subjects, error)
                             : planner_follow_entries(&runner->planner, error));
}

static gboolean claim_ready(const Runner *runner, Lane *lane, guint wanted, GError **error)
{
    Store *store = runner->app->store;
    const char *kind = lane->kind->name;
    const Lease lease = lease_from_now(runner);
    if (!runner->subjects)
        return job_store_claim(store, kind, NULL, &lease, wanted - lane->claimed->len,
                               lane->claimed, error);
    for (const char *const *each = runner->subjects; *each && lane->claimed->len < wanted; each++)
        if (!job_store_claim(store, kind, *each, &lease, 1, lane->claimed, error))
            return FALSE;
    return TRUE;
}

static gboolean claim_unless_others_hold(const Runner *runner, Lane *lane, guint wanted,
                                         GError **error)
{
    /* Nobody else can have begun while this runner holds some. */
    if (lane->claimed->len + lane->batches + lane->unsettled->len > 0)
        return claim_ready(runner, lane, wanted, error);
    g_autoptr(Transaction) turn = store_begin_light_write(runner->app->store, error);
    g_auto(GStrv) holders =
        turn ? job_store_holders(runner->app->store, lane->kind->name, error) : NULL;
    return holders && (holders[0] || (claim_ready(runner, lane, wanted, error) &&
                                      transaction_commit(turn, error)));
}

static gboolean claim(Runner *runner, Lane *lane, GError **error)
{
    const JobKind *kind = lane->kind;
    guint wanted = batch_size(kind) * CLAMP(MOST_IN_CLAIM / batch_size(kind), 1, concurrency(kind));

    /* Looking first keeps an idle worker from taking the write lock. */
    gint64 ready = 0;
    if (!job_store_count_ready(runner->app->store, kind->name, clock_now_ms(), 1, &ready, error) ||
        (ready > 0 && !(kind->is_exclusive ? claim_unless_others_hold
                                           : claim_ready)(runner, lane, wanted, error)))
        return FALSE;
    lane->drained_at_ms = lane->claimed->len < wanted ? clock_steady_ms() : 0;
    return TRUE;
}

static gboolean begin_batch(Runner *runner, Lane *lane, GError **error)
{
    Store *store = runner->app->store;
    g_autoptr(GPtrArray) jobs = jobs_new();
    while (lane->claimed->len > 0 && jobs->len < batch_size(lane->kind)) {
        Job *job = g_ptr_array_steal_index(lane->claimed, 0);
        g_ptr_array_add(jobs, job);
        if (!job_kind_is_by_entry(lane->kind))
            continue;
        if (!entry_store_get(store, job->subject, &job->entry, error) ||
            (!job->entry && !planner_drop(&runner->planner, lane->kind, job->subject, error)))
            return FALSE;
        if (!job->entry)
            g_ptr_array_remove(jobs, job);
    }
    if (jobs->len == 0)
        return TRUE;
    if (!runner->crew)
        runner->crew = crew_new(runner->app);
    if (!crew_begin(runner->crew, lane->kind, jobs, error))
        return FALSE;
    lane->batches++;
    return TRUE;
}

static gboolean may_claim(const Runner *runner, const Lane *lane)
{
    for (const char *const *name = lane->kind->after; name && *name; name++) {
        const Lane *earlier = lane_named(runner, *name);
        if (earlier && !is_idle(earlier))
            return FALSE;
    }
    /* Until a postponement is settled, the queue would offer jobs that must wait too. */
    return lane->claimed->len < batch_size(lane->kind) &&
           (lane->unsettled->len == 0 || lane->settle_at_ms > 0) &&
           clock_steady_ms() >= lane->drained_at_ms + LOOK_AGAIN_MS;
}

/* Gives each lane one batch in turn, so that they share the threads evenly. */
static gboolean begin_batches(Runner *runner, GError **error)
{
    for (guint share = 1, began = 1; began > 0; share++) {
        began = 0;
        for (Lane *lane = runner->lanes; lane < runner->lanes_end; lane++) {
            if (lane->batches >= concurrency(lane->kind) ||
                (runner->crew && !crew_has_room(runner->crew, lane->kind)))
                continue;
            if (!lane->kind->start && lane->batches >= share) {
                began++;
                continue;
            }
            if (may_claim(runner, lane) && !claim(runner, lane, error))
                return FALSE;
            began += lane->claimed->len > 0;
            if (!begin_batch(runner, lane, error))
                return FALSE;
        }
    }
    return TRUE;
}

static void take_back(Lane *lane, GPtrArray *jobs)
{
    if (lane->unsettled->len == 0)
        lane->settle_at_ms = clock_steady_ms() + SETTLE_EVERY_MS;
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (job->outcome != JOB_POSTPONED)
            continue;
        lane->settle_at_ms = 0;
        while (lane->claimed->len > 0) {
            Job *waiting = g_ptr_array_steal_index_fast(lane->claimed, 0);
            job_postpone(waiting, job->next, job->reason);
            g_ptr_array_add(lane->unsettled, waiting);
        }
    }
    while (jobs->len > 0)
        g_ptr_array_add(lane->unsettled, g_ptr_array_steal_index(jobs, 0));
    lane->batches--;
}

static gboolean has_batches(const Runner *runner)
{
    for (const Lane *lane = runner->lanes; lane < runner->lanes_end; lane++)
        if (lane->batches > 0)
            return TRUE;
    return FALSE;
}

static void collect_batches(Runner *runner)
{
    for (gint64 wait_ms = TICK_MS; has_batches(runner); wait_ms = 0) {
        const JobKind *kind = NULL;
        g_autoptr(GPtrArray) jobs = crew_collect(runner->crew, wait_ms, &kind);
        if (!jobs)
            return;
        runner->ended += jobs->len;
        take_back(lane_named(runner, kind->name), jobs);
    }
}

static gboolean settle(Runner *runner, Lane *lane, GError **error)
{
    if (lane->unsettled->len == 0)
        return TRUE;
    gboolean settled =
        settle_jobs(runner->app, lane->kind, runner->holder, lane->unsettled, &lane->done, error);
    g_ptr_array_set_size(lane->unsettled, 0);
    lane->has_news = TRUE;
    return settled;
}

/* What a kind has saved may call for other jobs, so planning follows whenever one runs dry. */
static gboolean settle_and_plan(Runner *runner, GError **error)
{
    gint64 now_ms = clock_steady_ms();
    gboolean should_plan = now_ms >= runner->follow_at_ms;
    for (Lane *lane = runner->lanes; lane < runner->lanes_end; lane++) {
        gboolean is_dry = has_no_more_to_do(lane);
        if ((is_dry || now_ms >= lane->settle_at_ms || lane->unsettled->len >= MOST_UNSETTLED) &&
            !settle(runner, lane, error))
            return FALSE;
        should_plan = should_plan || (is_dry && lane->has_news);
    }
    return !should_plan || runner_plan(runner, error);
}

/* Keeps the results that have come in, and gives back the other jobs. */
static gboolean wind_down(Runner *runner, GError **error)
{
    if (!runner->crew)
        return TRUE;
    crew_halt(runner->crew);
    while (has_batches(runner))
        collect_batches(runner);
    g_clear_pointer(&runner->crew, crew_free);
    for (Lane *lane = runner->lanes; lane < runner->lanes_end; lane++) {
        g_ptr_array_set_size(lane->claimed, 0);
        if (!settle(runner, lane, error))
            return FALSE;
    }
    return job_store_release(runner->app->store, runner->holder, error);
}

gboolean runner_work(Runner *runner, gint64 longest_ms, GError **error)
{
    gint64 end_ms = clock_steady_ms() + longest_ms;
    do {
        if (g_cancellable_is_cancelled(runner->stop))
            return wind_down(runner, error);
        if (!renew_leases(runner, error) || !begin_batches(runner, error))
            return FALSE;
        collect_batches(runner);
        if (!settle_and_plan(runner, error))
            return FALSE;
    } while (g_cancellable_is_cancelled(runner->stop) ||
             (!runner_is_idle(runner) && clock_steady_ms() < end_ms));
    if (runner_is_idle(runner))
        g_clear_pointer(&runner->crew, crew_free);
    return TRUE;
}

gint64 runner_ended(const Runner *runner)
{
    return runner->ended;
}

void runner_free(Runner *runner)
{
    /* If the store is out of reach, the leases run out by themselves. */
    g_autoptr(GError) error = NULL;
    if (!wind_down(runner, &error))
        app_notice(runner->app, "cannot give back unfinished jobs: %s", error->message);
    for (Lane *lane = runner->lanes; lane < runner->lanes_end; lane++) {
        g_ptr_array_unref(lane->claimed);
        g_ptr_array_unref(lane->unsettled);
    }
    g_free(runner->lanes);
    g_free(runner->holder);
    g_free(runner);
}
