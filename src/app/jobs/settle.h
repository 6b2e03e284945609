/* Writing down what came of jobs. */
#pragma once

#include "app/jobs/job_kind.h"

/* Ends the leases of `jobs` and saves their results, in one transaction unless a result cannot be
 * saved; that job then fails alone. A job that is no longer the holder's is left out, so finishing
 * twice changes nothing. Adds to `*done` how many succeeded. */
MUST_CHECK gboolean settle_jobs(App *app, const JobKind *kind, const char *holder, GPtrArray *jobs,
                                gint64 *done, GError **error);

/* Takes back the holder's jobs whose leases end by `by_ms`. They may run again at once, except that
 * one which keeps losing its workers fails, and waits as after any failure. */
MUST_CHECK gboolean settle_losses(App *app, const char *holder, gint64 by_ms, GError **error);
