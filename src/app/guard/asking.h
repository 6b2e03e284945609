/* Asking the registry about a guarded server. */
#pragma once

#include "app/guard/approval.h"

/* Everything is borrowed. */
typedef struct {
    const char *id;          /* the server's */
    const char *registry;    /* NULL for the data folder's, if it has one */
    const json_t *pinned;    /* PEM texts; may be empty */
    const GArray *spellings; /* of Spelling: what the command runs, the server itself first */
    /* By a file or the lock, whose tools come before the registry's. It may have none, or be NULL.
     */
    const Approval *given;
} GuardQuestion;

/* The approval as the registry leaves it. While that cannot be asked, its last signed answer serves
 * until it expires; a refusal serves for good. Without either this is ERROR_UNAVAILABLE. `app` may
 * be one whose store is not open. The caller frees. */
MUST_CHECK Approval *guard_ask(App *app, const GuardQuestion *question, GError **error);
