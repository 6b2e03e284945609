/* Holding an MCP server to what was approved, while it runs. */
#pragma once

#include "app/app.h"

typedef struct {
    const char *const *command; /* NULL-ended */
    const char *against;        /* a saved tool list, or NULL */
    const char *lock;           /* NULL for the nearest, if there is one */
    const char *registry;       /* NULL for the data folder's, if it has one */
    const json_t *key_paths;    /* of that registry; may be NULL */
} GuardRequest;

typedef struct {
    char *refusal; /* why the server was not started, or NULL; the caller frees */
    int status;    /* the server's own */
} GuardOutcome;

/* Relays between standard input and output and the server, until that ends. */
MUST_CHECK gboolean guard_run(App *app, const GuardRequest *request, GuardOutcome *outcome,
                              GError **error);
