/* Checks what a project uses against its lock and its policy, or pins it. */
#pragma once

#include "app/gate/facts.h"

typedef struct {
    const char *folder;
    const char *lock_path, *policy_path; /* NULL for those in the folder */
    const json_t *excluded;              /* patterns of paths */
    const json_t *sent;                  /* "NAME=ORIGIN" */
    FactsChoice facts;
    gboolean tools_from_registry; /* contact no MCP server */
    gboolean exact_versions;

    gboolean approves;
    const json_t *only; /* the names or keys to approve; NULL for all */
} GateRequest;

/* {verdict, facts, items: [{name, kind, key, file, line, id, pin, verdict, reasons, changes,
 *  findings}], removed: [KEY]}
 *
 * `pin` is "new", "changed", "unchanged" or "unchecked", as against the lock before any approval.
 * A reason is {code, verdict, message}, as in a Ruling. The caller unrefs. */
MUST_CHECK json_t *gate_run(App *app, const GateRequest *request, GError **error);
