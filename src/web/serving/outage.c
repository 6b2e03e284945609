#include "web/serving/outage.h"

#include "base/wait.h"

#include <stdatomic.h>

enum {
    SILENCE_MS = 1000,
    LOOK_AGAIN_MS = 100,
};

struct Outage {
    const App *app;
    GCancellable *stop;
    GMutex lock; /* over `thread` */
    GThread *thread;
    atomic_bool is_on;
};

static gpointer await_return(gpointer data)
{
    Outage *outage = data;
    while (wait_unless_stopped(LOOK_AGAIN_MS, outage->stop)) {
        g_autoptr(App) app = app_clone(outage->app, NULL);
        if (app) {
            app_notice(outage->app, "the database answers again");
            outage->is_on = FALSE;
            break;
        }
    }
    return NULL;
}

Outage *outage_watch_start(const App *app)
{
    Outage *outage = g_new0(Outage, 1);
    outage->app = app;
    outage->stop = g_cancellable_new();
    g_mutex_init(&outage->lock);
    return outage;
}

void outage_note_failure(Outage *outage, gint64 began_ms)
{
    if (clock_steady_ms() - began_ms < SILENCE_MS || atomic_exchange(&outage->is_on, TRUE))
        return;
    app_notice(outage->app, "the database has stopped answering; requests get 503 until it does");
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&outage->lock);
    g_clear_pointer(&outage->thread, g_thread_join);
    outage->thread = g_thread_new("outage", await_return, outage);
}

gboolean outage_is_on(const Outage *outage)
{
    return outage->is_on;
}

void outage_watch_stop(Outage *outage)
{
    g_cancellable_cancel(outage->stop);
    g_clear_pointer(&outage->thread, g_thread_join);
    g_mutex_clear(&outage->lock);
    g_object_unref(outage->stop);
    g_free(outage);
}
