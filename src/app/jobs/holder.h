/* The name under which a worker holds its leases. */
#pragma once

#include "app/app.h"

/* Unlike any other worker's. The caller frees. */
char *holder_new(void);

/* Takes back the jobs whose leases have run out, and all those of dead processes on this machine.
 * The caller, which is `own`, is still doing its own. */
MUST_CHECK gboolean holders_take_back(App *app, const char *own, GError **error);

/* What jobs that read this machine's disk know it by. Borrowed. */
const char *machine_name(const App *app);
