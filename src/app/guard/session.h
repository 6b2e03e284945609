/* Runs a server between the guard's own standard input and output. */
#pragma once

#include "app/guard/screen.h"

/* Where newer approvals come from while the server runs. */
typedef struct {
    int ready; /* a descriptor that can be read when there is one, or -1 */
    Approval *(*take)(gpointer data);
    gpointer data;
} Renewals;

/* Returns when the server has ended, with the status that a shell would give. The server has the
 * guard's environment, folder and standard error. */
MUST_CHECK gboolean guard_session_run(const App *app, Screen *screen, const char *const *command,
                                      const Renewals *renewals, int *status, GError **error);
