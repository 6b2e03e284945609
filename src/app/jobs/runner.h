/* Claims jobs, has the crew do them, and settles them. Kinds run side by side, so a slow host holds
 * up no other. */
#pragma once

#include "app/jobs/job_kind.h"

typedef struct Runner Runner;

/* Borrows all that it is given. `kinds` and `subjects` are NULL-ended; `subjects` and `stop` may be
 * NULL. */
Runner *runner_new(App *app, const JobKind *const *kinds, const char *const *subjects,
                   GCancellable *stop);

/* Stops what is under way, and gives its jobs back. */
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

MUST_CHECK gboolean runner_plan(Runner *runner, GError **error);

/* Works until no job is ready, until `stop`, or for about `longest_ms`; then, jobs may still be
 * under way. After an error the runner can only be freed. */
MUST_CHECK gboolean runner_work(Runner *runner, gint64 longest_ms, GError **error);

gboolean runner_is_idle(const Runner *runner);

/* How many jobs have come back with any outcome, and how many of one kind were done. */
gint64 runner_ended(const Runner *runner);
gint64 runner_done(const Runner *runner, const JobKind *kind);

/* FALSE for a kind that needs a network, when there is none at all. */
gboolean job_kind_can_run(const JobKind *kind, const App *app);
