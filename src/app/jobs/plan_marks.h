/* How far the entries have been planned, so that a new process need not go through them all. A mark
 * holds only for the version and the settings that made it, since both change what kinds want. */
#pragma once

#include "app/jobs/job_kind.h"

/* The row of the record up to which all of these NULL-ended kinds are planned; 0 for none. */
MUST_CHECK gboolean plan_marks_get(const App *app, const JobKind *const *kinds, gint64 *row,
                                   GError **error);
MUST_CHECK gboolean plan_marks_set(const App *app, const JobKind *const *kinds, gint64 row,
                                   GError **error);

/* For a planner that changes jobs: what others planned is no longer what stands. */
MUST_CHECK gboolean plan_marks_void_others(const App *app, GError **error);
