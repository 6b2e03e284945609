/* Finding entries that the registry does not know. */
#pragma once

#include "app/discover/discoverer.h"

typedef struct {
    const char *kind; /* NULL lets the source tell */
    gint64 limit;     /* 0 for none */
    gboolean dry_run;
} DiscoverOptions;

/* Gives the result of discovery_take() with "problems". The caller unrefs. */
MUST_CHECK json_t *discover(App *app, const char *source, const DiscoverOptions *options,
                            GError **error);

/* Adds what a discovery found, in one transaction:
 *
 *     {added, updated, unchanged, rejected, duplicates, entries: [{id, name, ..., state, result}]}
 *
 * `updated` were discovered before and are now candidates; `rejected` were turned down or delisted
 * before, and stay so; `duplicates` came more than once. The caller unrefs. */
MUST_CHECK json_t *discovery_take(App *app, const json_t *found, gboolean dry_run, GError **error);

/* The kind that was asked for, or that `words` such as a list's title speak of; else KIND_AGENT. */
const char *discovery_guess_kind(const Discovery *discovery, const char *words);

/* Reads the file or URL that is the discovery's source. */
MUST_CHECK gboolean discover_in_list(Discovery *discovery, GError **error);
