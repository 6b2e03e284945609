/* Keeping the registry up to date: jobs, then a publication. */
#pragma once

#include "app/app.h"

#include <gio/gio.h>

/* One sweep of all that is due. Gives the summary of sweep_run() with "publication", which is null
 * when `stop` cut the sweep short. The caller unrefs. */
MUST_CHECK json_t *refresh_once(App *app, GCancellable *stop, GError **error);

/* Runs jobs as they fall due until `stop`, and outlasts a store that fails for a while. Of all the
 * processes that share the store, one publishes after a sweep. */
void refresh_continuously(App *app, GCancellable *stop);
