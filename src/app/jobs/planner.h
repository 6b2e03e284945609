/* Keeps the queue in step with what the kinds want. */
#pragma once

#include "app/jobs/job_kind.h"

typedef struct {
    App *app;
    const JobKind *const *kinds; /* NULL-ended */
    GCancellable *stop;          /* cuts a pass short; may be NULL */
    gint64 planned_row;          /* entries have been planned up to this row of the record */
    gint64 marked_row;           /* and the database says so up to this one */
} Planner;

/* Plans the entries that changed since the last call; at the first, since a planner with the same
 * version and settings last did. */
MUST_CHECK gboolean planner_follow_entries(Planner *planner, GError **error);

/* Plans only these NULL-ended entries. */
MUST_CHECK gboolean planner_plan_entries(Planner *planner, const char *const *ids, GError **error);

MUST_CHECK gboolean planner_drop(Planner *planner, const JobKind *kind, const char *subject,
                                 GError **error);

/* Asks the kinds that do not plan by entry. */
MUST_CHECK gboolean planner_ask_kinds(Planner *planner, GError **error);

/* From a success to the next run; 0 when the kind has no period. */
gint64 job_kind_period(const JobKind *kind, const Settings *settings);
