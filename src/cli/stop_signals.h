/* Turns SIGTERM and SIGINT into a request to stop. A second signal ends the process at once. */
#pragma once

#include <gio/gio.h>

typedef struct {
    GCancellable *stop;
    GMainContext *context;
    GSource *sources[2];
    GThread *thread;
} StopSignals;

StopSignals *stop_signals_watch(void);
void stop_signals_free(StopSignals *signals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StopSignals, stop_signals_free)
