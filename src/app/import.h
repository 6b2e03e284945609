/* Bringing entries in, all or nothing. Syncs and discovery use it too. */
#pragma once

#include "app/app.h"

typedef struct {
    gboolean dry_run;
    Admission admitted;     /* ADMITTED_BY_IMPORT or _SYNC lists a new entry; _DISCOVERY does not */
    const char *actor;      /* NULL for the operator */
    const char *credit;     /* who gathered the evidence */
    const char *date_order; /* "dmy" or "mdy", for dates that do not settle it themselves */
    const char *decimal_mark; /* "." or ",", likewise */
    /* For skills whose folder does not tell. */
    const char *repo;
    const char *commit;
    const char *license;
} ImportOptions;

typedef struct {
    gint64 added;
    gint64 updated;
    gint64 unchanged;
} ImportCounts;

/* One entry as a source gives it. Everything is borrowed. */
typedef struct {
    /* In their stored form (record/claims.h); JSON null drops one. Without an "id", one is made
     * from the name. An "identity", such as "mcp:NAME" or "skill:SOURCE/PATH", alone decides which
     * entry this is, and its "id" is then only a wish. Otherwise the id does, or an agent's
     * repository. */
    json_t *claims;
    json_t *signals;     /* by name; may be NULL */
    Instant observed_at; /* of the signals; 0 for now */
    const char *place;   /* "roster.csv:12", for messages */
} Draft;

typedef struct Import Import;

/* Opens a write transaction, which import_free() rolls back unless import_finish() came first. */
MUST_CHECK Import *import_begin(App *app, const ImportOptions *options, GError **error);
MUST_CHECK gboolean import_finish(Import *import, ImportCounts *counts, GError **error);
void import_free(Import *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Import, import_free)

App *import_app(const Import *import);
const ImportOptions *import_options(const Import *import);

/* Adds the entry or updates it, writing only what differs. Discovery never changes an entry that
 * exists. Returns the entry, which the caller frees. */
MUST_CHECK Entry *import_add(Import *import, const Draft *draft, GError **error);

/* Appends a further row to an entry from import_add(), and counts the entry as changed. */
MUST_CHECK gboolean import_append(Import *import, Entry *entry, Row *row, GError **error);

/* The same for claims that its publisher made; see app/rewrites.h. */
MUST_CHECK gboolean import_append_publishers(Import *import, Entry *entry, Row *row,
                                             GError **error);

/* Reads a file or folder with the importer that recognises it. */
MUST_CHECK gboolean import_path(Import *import, const char *path, GError **error);

/* Whether this import has been asked about `key` before, for formats in which the first wins. */
gboolean import_meets_again(Import *import, const char *key);
