#include "app/jobs/clock_watch.h"

#include "base/clock.h"
#include "base/wait.h"
#include "store/jobs/budget_store.h"
#include "store/jobs/job_marks.h"
#include "store/jobs/job_store.h"

/* Machines whose clocks go on disagreeing must not make each other work without pause. */
#define MEND_AGAIN_MS (HOUR_SECONDS * 1000)

static const char *const time_marks[] = {MARK_CLOCK_SEEN, MARK_REFRESH_FINISHED,
                                         MARK_REFRESH_SUCCEEDED};

gboolean clock_latest_seen(App *app, Instant *seen, GError **error)
{
    *seen = INSTANT_UNKNOWN;
    for (size_t i = 0; i < G_N_ELEMENTS(time_marks); i++) {
        Instant marked = INSTANT_UNKNOWN;
        if (!job_mark_get(app->store, time_marks[i], &marked, error))
            return FALSE;
        *seen = MAX(*seen, marked);
    }
    return TRUE;
}

static gboolean bring_back(App *app, Instant now, GError **error)
{
    Store *store = app->store;
    g_autoptr(Transaction) transaction = store_begin_write(store, error);
    if (!transaction)
        return FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(time_marks); i++)
        if (!job_mark_lower(store, time_marks[i], now, error))
            return FALSE;
    return job_mark_lower(store, MARK_WORK_DONE, now * 1000, error) &&
           job_mark_lower(store, MARK_PUBLISHED, 0, error) &&
           job_store_bring_back(store, now, error) && budget_store_clear(store, error) &&
           transaction_commit(transaction, error);
}

gboolean clock_watch_look(ClockWatch *watch, App *app, GError **error)
{
    Instant seen, now = clock_now();
    if (!clock_latest_seen(app, &seen, error))
        return FALSE;
    if (seen < now - CLOCK_TOLERANCE_SECONDS)
        return job_mark_set(app->store, MARK_CLOCK_SEEN, now, error);
    if (seen <= now + CLOCK_TOLERANCE_SECONDS ||
        (watch->mended_ms && clock_steady_ms() < watch->mended_ms + MEND_AGAIN_MS))
        return TRUE;
    watch->mended_ms = clock_steady_ms();
    app_notice(app,
               "the clock is %s behind the last work on this registry, so all jobs are due now",
               duration_in_words(seen - now).text);
    return bring_back(app, now, error);
}
