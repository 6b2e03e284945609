/* The threads that do batches: one for each blocking batch, and one event loop for all the others.
 * The loop has a thread to itself, so that a wait for the database never makes a transfer look
 * slow. Only the runner's thread calls these functions. */
#pragma once

#include "app/jobs/job_kind.h"

typedef struct Crew Crew;

/* Threads and connections are made as they are needed. */
Crew *crew_new(const App *app);

/* Every batch must have been collected. */
void crew_free(Crew *crew);

gboolean crew_has_room(const Crew *crew, const JobKind *kind);

/* Adds a reference to `jobs`, which is not the caller's to touch until it is collected. */
MUST_CHECK gboolean crew_begin(Crew *crew, const JobKind *kind, GPtrArray *jobs, GError **error);

/* The jobs of a batch that has ended, or NULL after `wait_ms`. The caller unrefs. */
GPtrArray *crew_collect(Crew *crew, gint64 wait_ms, const JobKind **kind);

/* Has every batch end soon. Jobs that this cuts short come back as JOB_UNFINISHED. */
void crew_halt(Crew *crew);
