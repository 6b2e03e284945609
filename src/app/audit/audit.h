/* Checking a registry against its own signatures and its own record. */
#pragma once

#include "app/app.h"

typedef struct {
    gint64 publications;
    gint64 chain_only; /* the first publications, whose entries retention has removed */
    gint64 entries;
    gint64 recomputed;    /* published documents that were worked out again */
    gint64 older_method;  /* documents made in part by a method that this program lacks */
    gint64 unsigned_rows; /* written since the latest publication */
} AuditCounts;

/* Trusts the keys in the list of PEM files, or else the data folder's own. The first thing that was
 * altered is an ERROR_CONFLICT that names it; any other error means that it could not finish. */
MUST_CHECK gboolean audit_registry(App *app, const json_t *key_paths, AuditCounts *counts,
                                   GError **error);
