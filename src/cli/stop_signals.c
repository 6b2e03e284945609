#include "cli/stop_signals.h"

#include <glib-unix.h>

static gboolean on_signal(gpointer stop)
{
    g_cancellable_cancel(stop);
    return G_SOURCE_CONTINUE;
}

static GSource *watch_signal(const StopSignals *signals, int number)
{
    GSource *source = g_unix_signal_source_new(number);
    g_source_set_callback(source, on_signal, signals->stop, NULL);
    g_source_attach(source, signals->context);
    return source;
}

/* Freeing the context drops its sources, which gives the signals their default action back. */
static gpointer wait_for_signal(gpointer data)
{
    StopSignals *signals = data;
    while (!g_cancellable_is_cancelled(signals->stop))
        g_main_context_iteration(signals->context, TRUE);
    g_main_context_unref(signals->context);
    return NULL;
}

StopSignals *stop_signals_watch(void)
{
    StopSignals *signals = g_new(StopSignals, 1);
    *signals = (StopSignals){g_cancellable_new(), g_main_context_new()};
    g_source_unref(watch_signal(signals, SIGTERM));
    g_source_unref(watch_signal(signals, SIGINT));

    g_autoptr(GSource) wake = g_cancellable_source_new(signals->stop);
    g_source_set_dummy_callback(wake);
    g_source_attach(wake, signals->context);
    signals->thread = g_thread_new("signals", wait_for_signal, signals);
    return signals;
}

void stop_signals_free(StopSignals *signals)
{
    g_cancellable_cancel(signals->stop);
    g_thread_join(signals->thread);
    g_object_unref(signals->stop);
    g_free(signals);
}
