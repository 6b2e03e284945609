/* Applies retention: removes what is older than the settings keep, and changes no entry. */
#pragma once

#include "app/app.h"
#include "store/publication_store.h"

#include <gio/gio.h>

typedef struct {
    gint64 keep_from; /* a publication, instead of the settings; or 0 */
    gboolean dry_run; /* only works out the horizon */
    GCancellable *stop;
} PruneOptions;

typedef struct {
    Horizon horizon;
    gint64 rows; /* a batch row counts once for each of its entries */
    gint64 documents;
    gint64 rankings;
    gint64 bodies;
} Pruned;

/* Works in many short transactions. The registry is whole after each, and the next run finishes
 * what one that was stopped left. */
MUST_CHECK gboolean prune(App *app, const PruneOptions *options, Pruned *pruned, GError **error);
