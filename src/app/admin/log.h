/* Who did what, by which way in. */
#pragma once

#include "app/app.h"
#include "store/admin/log_store.h"

typedef enum {
    VIA_COMMAND,
    VIA_CONSOLE,
    VIA_SCRIPT,
} Via;

typedef struct {
    const char *name;
    Via via;
    gint64 token; /* its number; 0 at the command line */
} Actor;

/* Logs the line's action, subject, detail and reason as the actor's, now. `number` may be NULL. */
MUST_CHECK gboolean log_add(App *app, const Actor *actor, LogLine line, gint64 *number,
                            GError **error);

/* {lines, next_cursor}, newest first. `operator_name` and `cursor` may be NULL. The caller unrefs.
 */
MUST_CHECK json_t *log_page(App *app, const char *operator_name, const char *cursor, int limit,
                            GError **error);
