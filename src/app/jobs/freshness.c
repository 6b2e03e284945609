#include "app/jobs/freshness.h"

#include "app/jobs/clock_watch.h"
#include "app/jobs/job_kind.h"
#include "base/clock.h"
#include "base/message.h"
#include "store/jobs/job_marks.h"
#include "store/jobs/job_tally.h"

gboolean freshness_get(App *app, Freshness *freshness, GError **error)
{
    *freshness = (Freshness){INSTANT_UNKNOWN, INSTANT_UNKNOWN};
    if (!job_mark_get(app->store, MARK_REFRESH_FINISHED, &freshness->finished_at, error) ||
        !job_mark_get(app->store, MARK_REFRESH_SUCCEEDED, &freshness->succeeded_at, error))
        return FALSE;
    Instant now = app_now(app);
    Instant since = freshness->succeeded_at == INSTANT_UNKNOWN ? now : freshness->succeeded_at;
    if (freshness->succeeded_at == INSTANT_UNKNOWN &&
        !job_tally_record_began(app->store, &since, error))
        return FALSE;

    double limit = settings_number(app->settings, "jobs.stale_hours") * HOUR_SECONDS;
    freshness->age_seconds = MAX(0, now - since);
    Instant seen;
    if (!clock_latest_seen(app, &seen, error))
        return FALSE;
    freshness->is_misdated = app->as_of == INSTANT_UNKNOWN && seen > now + CLOCK_TOLERANCE_SECONDS;
    freshness->is_stale =
        freshness->is_misdated || (limit > 0 && (double)freshness->age_seconds >= limit);
    return TRUE;
}

json_t *freshness_to_json(const Freshness *freshness)
{
    return json_pack("{so so sI sb so*}", "finished_at", json_instant(freshness->finished_at),
                     "succeeded_at", json_instant(freshness->succeeded_at), "age_seconds",
                     (json_int_t)freshness->age_seconds, "stale", freshness->is_stale, "misdated",
                     freshness->is_misdated ? json_true() : NULL);
}

json_t *freshness_complaint(const Freshness *freshness)
{
    if (freshness->is_misdated)
        return json_string("The last refresh is dated in the future");
    return message_new(N_("[no_refresh] No refresh has succeeded for %p"),
                       message_duration(freshness->age_seconds));
}

static gboolean sweep_succeeded(const json_t *tallies, Instant began)
{
    gint64 jobs = 0, due = 0;
    gboolean did_one = FALSE, is_due_within_day = FALSE;
    for (const JobKind *const *kind = job_kinds(); *kind; kind++) {
        if (!job_kind_is_by_entry(*kind) || (*kind)->is_local)
            continue;
        const json_t *tally = member_get(tallies, (*kind)->name);
        jobs += member_integer(tally, "jobs", 0);
        due += MAX(member_integer(tally, "due", 0), member_integer(tally, "failed", 0));
        is_due_within_day = is_due_within_day || member_is_true(tally, "is_due_within_day");
        did_one = did_one || member_instant(tally, "last_success_at") >= began;
    }
    return due * 2 <= jobs && (did_one || !is_due_within_day);
}

gboolean freshness_note_sweep(App *app, Instant began, GError **error)
{
    Instant now = clock_now();
    g_autoptr(json_t) tallies = job_tally(app->store, now, error);
    g_autoptr(Transaction) transaction = tallies ? store_begin_write(app->store, error) : NULL;
    return transaction && job_mark_set(app->store, MARK_REFRESH_FINISHED, now, error) &&
           (!sweep_succeeded(tallies, began) ||
            job_mark_set(app->store, MARK_REFRESH_SUCCEEDED, now, error)) &&
           transaction_commit(transaction, error);
}
