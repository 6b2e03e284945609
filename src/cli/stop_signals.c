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

static gpointer wait_for_signal(gpointer data)
{
    StopSignals *signals = data;
    while (!g_cancellable_is_cancelled(signals->stop))
        g_main_context_iteration(signals->context, TRUE);

    /* This gives the signals their default action back. */
    for (size_t i = 0; i < G_N_ELEMENTS(signals->sources); i++) {
        g_source_destroy(signals->sources[i]);
        g_source_unref(signals->sources[i]);
    }
    return NULL;
}

StopSignals *stop_signals_watch(void)
{
    StopSignals *signals = g_new(StopSignals, 1);
    *signals = (StopSignals){g_cancellable_new(), g_main_context_new()};
    signals->sources[0] = watch_signal(signals, SIGTERM);
    signals->sources[1] = watch_signal(signals, SIGINT);
    signals->thread = g_thread_new("signals", wait_for_signal, signals);
    return signals;
}

void stop_signals_free(StopSignals *signals)
{
    g_cancellable_cancel(signals->stop);
    g_main_context_wakeup(signals->context);
    g_thread_join(signals->thread);
    g_main_context_unref(signals->context);
    g_object_unref(signals->stop);
    g_free(signals);
}
