/* Asking the registry's job to check a release other than the newest. */
#pragma once

#include "app/jobs/job_kind.h"
#include "app/lookup/lookup.h"

extern const JobKind release_job; /* which reads the newest */

#define RELEASE_REQUEST_DAYS                                                                       \
    30 /* for which a release is checked again after it was last asked about */
#define MAX_REQUESTS_FOR_ENTRY_A_DAY 10
#define MAX_RELEASE_REQUESTS 5000

/* Queues the release that a look-up was about, if its entry names that package. It does nothing
 * past the limits, with --as-of, or when the store cannot be written. Call it outside any
 * transaction. Gives whether the release is in the queue. */
gboolean release_request(App *app, const LookupMatch *match);
