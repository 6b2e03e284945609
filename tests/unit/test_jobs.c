#include "app/jobs/settle.h"
#include "base/text.h"
#include "store/jobs/job_marks.h"
#include "store/jobs/job_store.h"
#include "store/jobs/job_tally.h"
#include "support/stores.h"

#define NOW_MS ((gint64)1000000)
#define LEASE_MS 60000

static void put(Store *store, const char *subject, const char *plan, Instant due)
{
    gint64 growth = 0;
    g_assert_true(job_store_put(store, "kind", subject, plan, due, 0, &growth, NULL));
    g_assert_true(job_count_add(store, "kind", growth, NULL));
}

static void take_back(Store *store, const char *holder, gint64 now_ms)
{
    g_autoptr(Settings) settings = settings_new();
    App app = {.settings = settings, .store = store};
    g_assert_true(settle_losses(&app, holder, now_ms, NULL));
}

static GPtrArray *claim(Store *store, const char *holder, gint64 now_ms, guint limit)
{
    GPtrArray *jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
    g_autoptr(GError) error = NULL;
    gboolean claimed = job_store_claim(
        store, "kind", NULL, &(Lease){holder, now_ms, now_ms + LEASE_MS}, limit, jobs, &error);
    g_assert_no_error(error);
    g_assert_true(claimed);
    return jobs;
}

static guint count_claimed(Store *store, const char *holder, gint64 now_ms)
{
    g_autoptr(GPtrArray) jobs = claim(store, holder, now_ms, 100);
    return jobs->len;
}

/* Counts each subject's saves in a mark of its name, and cannot save "poison". */
static gboolean count_saves(App *app, GPtrArray *jobs, GError **error)
{
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        gint64 saves = 0;
        if (!job_mark_get(app->store, job->subject, &saves, error) ||
            !job_mark_set(app->store, job->subject, saves + 1, error))
            return FALSE;
        if (text_equal(job->subject, "poison"))
            return fail(error, ERROR_INPUT, "no");
    }
    return TRUE;
}

static gint64 saves_of(Store *store, const char *subject)
{
    gint64 saves = 0;
    g_assert_true(job_mark_get(store, subject, &saves, NULL));
    return saves;
}

static gint64 settle(Store *store, const char *holder, GPtrArray *jobs)
{
    static const JobKind kind = {"kind", .period_seconds = DAY_SECONDS, .save = count_saves};
    g_autoptr(Settings) settings = settings_new();
    App app = {.settings = settings, .store = store};
    g_autoptr(GError) error = NULL;
    gint64 done = 0;
    g_assert_true(settle_jobs(&app, &kind, holder, jobs, &done, &error));
    return done;
}

static gint64 succeed(Store *store, const char *holder, GPtrArray *jobs)
{
    for (guint i = 0; i < jobs->len; i++) {
        Job *job = jobs->pdata[i];
        job_done(job);
        job->result = json_true();
    }
    return settle(store, holder, jobs);
}

static gint64 from_now_ms(gint64 seconds)
{
    return g_get_real_time() / 1000 + seconds * 1000;
}

static void workers_get_different_jobs_oldest_first(Store *store)
{
    put(store, "later", "", 20);
    put(store, "sooner", "", 10);
    put(store, "tomorrow", "", NOW_MS);
    g_autoptr(GPtrArray) first = claim(store, "one", NOW_MS, 1);
    g_autoptr(GPtrArray) second = claim(store, "two", NOW_MS, 5);
    g_assert_cmpstr(((Job *)first->pdata[0])->subject, ==, "sooner");
    g_assert_cmpuint(second->len, ==, 1);
    g_assert_cmpstr(((Job *)second->pdata[0])->subject, ==, "later");
}

static void lease_runs_out_unless_renewed(Store *store)
{
    put(store, "a", "", 0);
    g_assert_cmpuint(count_claimed(store, "one", NOW_MS), ==, 1);
    g_assert_true(job_store_renew(store, &(Lease){"one", 0, NOW_MS + 2 * LEASE_MS}, NULL));
    take_back(store, "one", NOW_MS + LEASE_MS);
    g_assert_cmpuint(count_claimed(store, "two", NOW_MS + LEASE_MS), ==, 0);
    take_back(store, "one", NOW_MS + 2 * LEASE_MS);
    g_assert_cmpuint(count_claimed(store, "two", NOW_MS + 2 * LEASE_MS), ==, 1);
}

static void finishing_twice_saves_once(Store *store)
{
    put(store, "a", "", 0);
    g_autoptr(GPtrArray) stalled = claim(store, "one", NOW_MS, 1);
    take_back(store, "one", NOW_MS + LEASE_MS);
    g_autoptr(GPtrArray) taken_over = claim(store, "two", NOW_MS + LEASE_MS, 1);
    g_assert_cmpint(succeed(store, "one", stalled), ==, 0);
    g_assert_cmpint(succeed(store, "two", taken_over), ==, 1);
    g_assert_cmpint(succeed(store, "two", taken_over), ==, 0);
    g_assert_cmpint(saves_of(store, "a"), ==, 1);
    g_assert_cmpuint(count_claimed(store, "one", from_now_ms(DAY_SECONDS - HOUR_SECONDS)), ==, 0);
    g_assert_cmpuint(count_claimed(store, "one", from_now_ms(DAY_SECONDS)), ==, 1);
}

static void result_that_cannot_be_saved_fails_alone(Store *store)
{
    put(store, "a", "", 0);
    put(store, "poison", "", 0);
    g_autoptr(GPtrArray) jobs = claim(store, "one", NOW_MS, 2);
    g_assert_cmpint(succeed(store, "one", jobs), ==, 1);
    g_assert_cmpint(saves_of(store, "a"), ==, 1);
    g_assert_cmpint(saves_of(store, "poison"), ==, 0);
    g_autoptr(json_t) failures = job_tally_failures(store, "kind", TRUE, 10, NULL);
    g_assert_cmpuint(json_array_size(failures), ==, 1);
    g_assert_cmpstr(member_text(json_array_get(failures, 0), "subject"), ==, "poison");
}

static void failures_back_off_further_each_time(Store *store)
{
    put(store, "a", "", 0);
    for (gint64 longest = 60; longest <= 960; longest *= 2) {
        gint64 before_ms = from_now_ms(0);
        g_autoptr(GPtrArray) jobs = claim(store, "one", from_now_ms(longest / 2), 1);
        g_assert_cmpuint(jobs->len, ==, 1);
        job_fail(jobs->pdata[0], "HTTP 500");
        settle(store, "one", jobs);
        g_assert_cmpuint(count_claimed(store, "one", before_ms + longest * 500 - 1), ==, 0);
    }
}

static void job_that_keeps_losing_its_workers_backs_off(Store *store)
{
    static const gint64 shortest_waits[] = {0, 0, 30, 60, 120};
    put(store, "a", "", 0);
    gint64 longest = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(shortest_waits); i++) {
        gint64 before_ms = from_now_ms(0);
        g_assert_cmpuint(count_claimed(store, "one", from_now_ms(longest)), ==, 1);
        take_back(store, "one", G_MAXINT64);
        longest = 2 * shortest_waits[i];
        if (longest > 0)
            g_assert_cmpuint(count_claimed(store, "one", before_ms + longest * 500 - 1), ==, 0);
    }
    g_autoptr(json_t) failures = job_tally_failures(store, "kind", TRUE, 10, NULL);
    g_assert_cmpstr(member_text(json_array_get(failures, 0), "reason"), ==,
                    "5 workers died or fell silent while they held it");

    g_autoptr(GPtrArray) jobs = claim(store, "one", from_now_ms(longest), 1);
    g_assert_cmpint(succeed(store, "one", jobs), ==, 1);
    g_assert_cmpuint(count_claimed(store, "one", from_now_ms(DAY_SECONDS)), ==, 1);
    take_back(store, "one", G_MAXINT64);
    g_assert_cmpuint(count_claimed(store, "one", from_now_ms(0)), ==, 1);
}

static void postponing_one_postpones_its_kind_and_keeps_failures(Store *store)
{
    put(store, "a", "", 0);
    put(store, "b", "", 1);
    g_autoptr(GPtrArray) failed = claim(store, "one", NOW_MS, 1);
    job_fail(failed->pdata[0], "HTTP 500");
    settle(store, "one", failed);
    g_assert_true(job_store_hasten(store, "kind", "a", NOW_MS, NULL));

    Instant until = from_now_ms(HOUR_SECONDS) / 1000;
    g_autoptr(GPtrArray) postponed = claim(store, "one", NOW_MS, 1);
    job_postpone(postponed->pdata[0], until, "the quota is spent");
    settle(store, "one", postponed);
    g_autoptr(json_t) tallies = job_tally(store, until - 1, NULL);
    g_assert_cmpint(member_integer(member_get(tallies, "kind"), "postponed", 0), ==, 2);
    g_assert_cmpint(member_integer(member_get(tallies, "kind"), "failed", 0), ==, 1);
    g_assert_cmpuint(count_claimed(store, "two", until * 1000 - 1), ==, 0);
    g_assert_cmpuint(count_claimed(store, "two", until * 1000), ==, 2);
}

static void job_planned_anew_while_running_runs_again(Store *store)
{
    put(store, "a", "old", 0);
    g_autoptr(GPtrArray) jobs = claim(store, "one", NOW_MS, 1);
    put(store, "a", "new", 5);
    g_assert_cmpuint(count_claimed(store, "two", NOW_MS), ==, 0);
    succeed(store, "one", jobs);
    g_autoptr(GPtrArray) again = claim(store, "two", NOW_MS, 1);
    g_assert_cmpint(succeed(store, "two", again), ==, 1);
    put(store, "a", "new", 5);
    g_assert_cmpuint(count_claimed(store, "two", from_now_ms(0)), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_store_test("/jobs/different-jobs", workers_get_different_jobs_oldest_first);
    add_store_test("/jobs/lease-runs-out", lease_runs_out_unless_renewed);
    add_store_test("/jobs/finishing-twice", finishing_twice_saves_once);
    add_store_test("/jobs/unsaved-fails-alone", result_that_cannot_be_saved_fails_alone);
    add_store_test("/jobs/backoff", failures_back_off_further_each_time);
    add_store_test("/jobs/losing-workers", job_that_keeps_losing_its_workers_backs_off);
    add_store_test("/jobs/postponing", postponing_one_postpones_its_kind_and_keeps_failures);
    add_store_test("/jobs/planned-anew", job_planned_anew_while_running_runs_again);
    return g_test_run();
}
