#include "app/jobs/sweep.h"

#include "app/jobs/freshness.h"
#include "app/jobs/planner.h"
#include "app/jobs/runner.h"
#include "base/wait.h"
#include "store/jobs/job_store.h"
#include "store/jobs/job_tally.h"

enum {
    STEP_MS = 250,
    MOST_PROBLEMS = 1000,
};

#define PROGRESS_TASK "Running jobs"

typedef struct {
    App *app;
    const SweepOptions *options;
    const JobKind *const *kinds;
    Runner *runner;
    gint64 began_ms;
} Sweep;

static gboolean check_kind(const char *name, GError **error)
{
    g_autoptr(json_t) names = json_array();
    for (const JobKind *const *kind = job_kinds(); *kind; kind++)
        json_array_append_new(names, json_text((*kind)->name));
    if (json_list_has(names, name))
        return TRUE;
    g_autofree char *known = json_list_join(names, ", ");
    return fail(error, ERROR_INPUT, "there is no kind of job called '%s'; the kinds are: %s", name,
                known);
}

/* NULL-ended. The caller frees the array alone. */
static const JobKind **choose_kinds(const char *const *names, GError **error)
{
    for (const char *const *name = names; name && *name; name++)
        if (!check_kind(*name, error))
            return NULL;
    GPtrArray *kinds = g_ptr_array_new();
    for (const JobKind *const *kind = job_kinds(); *kind; kind++)
        if (!names || g_strv_contains(names, (*kind)->name))
            g_ptr_array_add(kinds, (gpointer)*kind);
    g_ptr_array_add(kinds, NULL);
    return (const JobKind **)g_ptr_array_free(kinds, FALSE);
}

static gboolean force(const Sweep *sweep, const JobKind *kind, GError **error)
{
    Store *store = sweep->app->store;
    const char *const *subject = sweep->options->subjects;
    if (!subject)
        return job_store_hasten(store, kind->name, NULL, sweep->began_ms, error);
    for (; *subject; subject++)
        if (!job_store_hasten(store, kind->name, *subject, sweep->began_ms, error))
            return FALSE;
    return TRUE;
}

/* Yesterday's jobs finished some time after yesterday's sweep began, so a sweep that starts at the
 * same hour would otherwise find them not quite due, and leave them for another day. */
static gboolean take_nearly_due(const Sweep *sweep, const JobKind *kind, GError **error)
{
    gint64 period = job_kind_period(kind, sweep->app->settings);
    Instant horizon = sweep->began_ms / 1000 + MIN(period / 4, OVERDUE_AFTER_SECONDS);
    return period == 0 || job_store_hasten_periodic(sweep->app->store, kind->name, period, horizon,
                                                    sweep->began_ms, error);
}

static gboolean make_ready(const Sweep *sweep, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(sweep->app->store, error);
    if (!transaction || !job_store_hasten_skipped(sweep->app->store, sweep->began_ms, error))
        return FALSE;
    for (const JobKind *const *kind = sweep->kinds; *kind; kind++) {
        if (!job_kind_can_run(*kind, sweep->app))
            continue;
        if ((sweep->options->force && !force(sweep, *kind, error)) ||
            (sweep->options->is_scheduled && !take_nearly_due(sweep, *kind, error)))
            return FALSE;
    }
    return transaction_commit(transaction, error);
}

/* Of the jobs that this sweep is for: those that are ready, or with `force` all of them. */
static gboolean count_chosen(const Sweep *sweep, const JobKind *kind, gint64 *count, GError **error)
{
    Store *store = sweep->app->store;
    const char *const *subject = sweep->options->subjects;
    gint64 by_ms = sweep->options->force ? G_MAXINT64 : clock_now_ms();
    if (!subject)
        return job_store_count_ready(store, kind->name, by_ms, G_MAXINT64, count, error);
    for (*count = 0; *subject; subject++) {
        g_autoptr(json_t) plans = job_store_plans_of_subject(store, *subject, error);
        if (!plans)
            return FALSE;
        *count += member_get(plans, kind->name) != NULL;
    }
    return TRUE;
}

static gboolean count_expected(const Sweep *sweep, gint64 *expected, GError **error)
{
    for (const JobKind *const *kind = sweep->kinds; *kind; kind++) {
        gint64 count = 0;
        if (job_kind_can_run(*kind, sweep->app) && !count_chosen(sweep, *kind, &count, error))
            return FALSE;
        *expected += count;
    }
    return TRUE;
}

static gboolean others_hold_jobs(const Sweep *sweep, gboolean *do_hold, GError **error)
{
    Store *store = sweep->app->store;
    *do_hold = FALSE;
    for (const JobKind *const *kind = sweep->kinds; *kind && !*do_hold; kind++) {
        if (!job_kind_can_run(*kind, sweep->app))
            continue;
        g_auto(GStrv) holders = job_store_holders(store, (*kind)->name, error);
        if (!holders)
            return FALSE;
        const char *const *subject = sweep->options->subjects;
        *do_hold = holders[0] && !subject;
        for (; holders[0] && subject && *subject && !*do_hold; subject++)
            if (!job_store_is_held(store, (*kind)->name, *subject, do_hold, error))
                return FALSE;
    }
    return TRUE;
}

/* The sweep is not over while another worker holds some of its jobs: that one may have died. */
static gboolean work_to_the_end(const Sweep *sweep, GError **error)
{
    gint64 expected = 0;
    if (!count_expected(sweep, &expected, error))
        return FALSE;
    for (gboolean goes_on = TRUE; goes_on;) {
        if (!runner_work(sweep->runner, STEP_MS, error))
            return FALSE;
        if (g_cancellable_is_cancelled(sweep->options->stop))
            break;
        if (expected > 0)
            app_progress(sweep->app, PROGRESS_TASK, MIN(runner_ended(sweep->runner), expected - 1),
                         expected);
        if (!runner_is_idle(sweep->runner))
            continue;
        if (!others_hold_jobs(sweep, &goes_on, error) ||
            (goes_on && wait_unless_stopped(STEP_MS, sweep->options->stop) &&
             !runner_plan(sweep->runner, error)))
            return FALSE;
    }
    if (expected > 0)
        app_progress(sweep->app, PROGRESS_TASK, expected, expected);
    return TRUE;
}

static void add_to(json_t *counts, const char *outcome, gint64 count)
{
    member_set(counts, outcome, json_integer(member_integer(counts, outcome, 0) + count));
}

static json_t *counts_new(void)
{
    json_t *counts = json_object();
    for (JobOutcome outcome = JOB_DONE; outcome <= JOB_SKIPPED; outcome++)
        add_to(counts, job_outcome_name(outcome), 0);
    return counts;
}

static void count_problem(const Sweep *sweep, json_t *summary, const json_t *by_kind,
                          json_t *problem)
{
    const char *const *subjects = sweep->options->subjects;
    json_t *counts = member_get(by_kind, member_text(problem, "kind"));
    if (!counts || (subjects && !g_strv_contains(subjects, member_text(problem, "subject"))))
        return;
    add_to(counts, member_text(problem, "outcome"), 1);
    add_to(summary, member_text(problem, "outcome"), 1);
    if (json_array_size(member_get(summary, "problems")) < MOST_PROBLEMS)
        json_array_append(member_get(summary, "problems"), problem);
}

static gboolean count_problems(const Sweep *sweep, json_t *summary, const json_t *by_kind,
                               GError **error)
{
    g_autoptr(json_t) last = NULL;
    for (size_t count = 1; count > 0;) {
        g_autoptr(json_t) page =
            job_tally_problems(sweep->app->store, sweep->began_ms, last, error);
        if (!page)
            return FALSE;
        count = json_array_size(page);
        for (size_t i = 0; i < count; i++)
            count_problem(sweep, summary, by_kind, json_array_get(page, i));
        json_decref(last);
        last = json_incref(json_array_get(page, count - 1));
    }
    return TRUE;
}

static json_t *summarise(const Sweep *sweep, GError **error)
{
    g_autoptr(json_t) summary = counts_new();
    g_autoptr(json_t) by_kind = json_object();
    member_set(summary, "interrupted",
               json_boolean(g_cancellable_is_cancelled(sweep->options->stop)));
    member_set(summary, "kinds", json_array());
    member_set(summary, "problems", json_array());
    for (const JobKind *const *kind = sweep->kinds; *kind; kind++) {
        gboolean has_run = job_kind_can_run(*kind, sweep->app);
        gint64 count = runner_done(sweep->runner, *kind);
        if (!has_run && !count_chosen(sweep, *kind, &count, error))
            return NULL;
        json_t *counts = counts_new();
        member_set_text(counts, "name", (*kind)->name);
        add_to(counts, job_outcome_name(has_run ? JOB_DONE : JOB_SKIPPED), count);
        add_to(summary, job_outcome_name(has_run ? JOB_DONE : JOB_SKIPPED), count);
        json_array_append_new(member_get(summary, "kinds"), counts);
        json_object_set(by_kind, (*kind)->name, counts);
    }
    return count_problems(sweep, summary, by_kind, error) ? g_steal_pointer(&summary) : NULL;
}

json_t *sweep_run(App *app, const SweepOptions *options, GError **error)
{
    app_yield_processor(app);
    g_autofree const JobKind **kinds = choose_kinds(options->kinds, error);
    if (!kinds)
        return NULL;
    g_autoptr(Runner) runner = runner_new(app, kinds, options->subjects, options->stop);
    const Sweep sweep = {app, options, kinds, runner, clock_now_ms()};
    if (!runner_plan(runner, error) || !make_ready(&sweep, error) ||
        !work_to_the_end(&sweep, error))
        return NULL;
    gboolean is_whole = !options->subjects && !g_cancellable_is_cancelled(options->stop);
    if (is_whole && !freshness_note_sweep(app, sweep.began_ms / 1000, error))
        return NULL;
    return summarise(&sweep, error);
}

gboolean sweep_request(App *app, const char *kind, const char *subject, GError **error)
{
    return job_store_hasten(app->store, kind, subject, clock_now_ms(), error);
}
