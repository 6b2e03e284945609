/* A discoverer reads one kind of source for `assay discover` and hands over what it finds. */
#pragma once

#include "app/import.h"
#include "collect/quota.h"

typedef struct {
    App *app;
    QuotaFetcher fetcher; /* its `net` serves for requests without a quota too */
    const char *source;   /* as the operator gave it */
    const char *kind;     /* from --kind, or NULL */
    gint64 limit;         /* from --limit: stop asking for more once this many were found */
    gboolean dry_run;

    /* Appended to by the functions below. */
    json_t *found;
    json_t *problems;
} Discovery;

/* Queues an entry, to be added as `discovered` unless the registry knows it in any state. Nothing
 * is written until the discoverer returns, so no transaction is open while it fetches. `claims`,
 * which is borrowed, is as in a Draft. `place` says where it was seen. */
void discovery_add(Discovery *discovery, json_t *claims, const char *place);

/* The same for an entry that someone asked to have listed, which becomes a candidate. */
void discovery_add_request(Discovery *discovery, json_t *claims, const char *place);

/* Notes that part of the source could not be read. What was found is kept, and the exit is 3. */
void discovery_note_problem(Discovery *discovery, const char *format, ...) G_GNUC_PRINTF(2, 3);

gboolean discovery_is_full(const Discovery *discovery);

typedef struct {
    const char *name;    /* it is given the sources "NAME" and "NAME:..." */
    const char *usage;   /* "github:QUERY" */
    const char *summary; /* one line, without a full stop */
    /* `argument` is what follows the colon, or NULL. After an error nothing is added. */
    gboolean (*run)(Discovery *discovery, const char *argument, GError **error);
} Discoverer;

/* A source that names none of them is a file or URL with a list of links. */
extern const Discoverer *const discoverers[];
