/* Work that `assay serve` does beside answering requests, unless it is given --no-jobs. */
#pragma once

#include "app/app.h"

#include <gio/gio.h>

typedef struct {
    const char *name;
    /* Runs in a thread and with an App of its own, and returns soon after `stop` is cancelled. */
    gboolean (*run)(App *app, GCancellable *stop, GError **error);
} Service;

extern const Service *const services[];

typedef struct RunningServices RunningServices;

/* Starts every service. `app` must outlive them. */
RunningServices *services_start(const App *app);
void services_stop(RunningServices *running);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunningServices, services_stop)
