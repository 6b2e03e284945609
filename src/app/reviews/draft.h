/* A draft has two parts. The reviewer edits a file in the data folder. What Assay gathered is in
 * the store, so that no edit can change a measurement:
 *
 *     {evidence: [...], task_checks: [...], behavioral_metrics, safety_probe}
 *
 * The caller frees or unrefs each result. */
#pragma once

#include "app/app.h"

char *draft_path(const App *app, const char *entry_id);

/* Writes the file, filled with what is known of the entry. A draft that exists is ERROR_CONFLICT,
 * unless `start_over`. */
MUST_CHECK json_t *draft_start(App *app, const Entry *entry, gboolean start_over, GError **error);

/* ERROR_NOT_FOUND when the entry has no draft. To change it, get it and draft_store_put() it
 * within one write transaction. */
MUST_CHECK json_t *draft_gathered(App *app, const char *entry_id, GError **error);

/* The scorecard as it would be published now: the file, what was gathered, and what follows from
 * them. Its score is null when there is nothing to compute it from. */
MUST_CHECK json_t *draft_scorecard(App *app, const Entry *entry, GError **error);

/* Publishes the draft with its attestation, and removes it. A draft that lacks something is
 * ERROR_CONFLICT, with all that it lacks. Gives the scorecard. */
MUST_CHECK json_t *draft_publish(App *app, const char *reference, gboolean dry_run, GError **error);

/* For when the publishing of this scorecard is committed. */
void draft_remove_file(const App *app, const json_t *scorecard);
