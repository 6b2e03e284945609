/* The name under which a worker holds its leases. */
#pragma once

#include "store/store.h"

/* Unlike any other worker's. The caller frees. */
char *holder_new(void);

/* Gives back the jobs of workers on this machine whose process is gone, so that a sweep which was
 * killed resumes at once rather than when its leases run out. */
MUST_CHECK gboolean holder_release_dead(Store *store, GError **error);
