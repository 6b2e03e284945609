/* Writing down what came of jobs. */
#pragma once

#include "app/jobs/job_kind.h"

/* Ends the leases of `jobs` and saves their results, in one transaction unless a result cannot be
 * saved; that job then fails alone. A job that is no longer the holder's is left out, so finishing
 * twice changes nothing. Adds to `*done` how many succeeded. */
MUST_CHECK gboolean settle_jobs(App *app, const JobKind *kind, const char *holder, GPtrArray *jobs,
                                gint64 *done, GError **error);
