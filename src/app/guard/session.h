/* Runs a server between the guard's own standard input and output. */
#pragma once

#include "app/guard/rechecks.h"
#include "app/guard/screen.h"

/* Returns when the server has ended, with the status that a shell would give. The server has the
 * guard's environment, folder and standard error. */
MUST_CHECK gboolean guard_session_run(const App *app, Screen *screen, const char *const *command,
                                      Rechecks *rechecks, int *status, GError **error);
