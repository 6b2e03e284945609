/* The only way to add to the record: each row is appended, taken into its entry, and stored with
 * all that derives from it. Call these inside a write transaction, with entries that were loaded
 * inside it:
 *
 *     Row row = {ROW_OBSERVATION, "battery", "assay", body};
 *     ledger_append(app, entry, &row, error)
 */
#pragma once

#include "app/app.h"

/* Sets the row's number and time, and updates `entry`. */
MUST_CHECK gboolean ledger_append(App *app, Entry *entry, Row *row, GError **error);
MUST_CHECK gboolean ledger_append_several(App *app, Entry *entry, Row *rows, size_t count,
                                          GError **error);

/* One row that every `Entry *` in `entries` takes, for a sweep that found nothing changed. */
MUST_CHECK gboolean ledger_append_batch(App *app, GPtrArray *entries, Row *row, GError **error);

/* The body of an entry's first row: a ROW_CLAIM of TOPIC_CLAIMS, appended to an entry_new().
 * The caller unrefs. */
json_t *ledger_admission(json_t *claims, Admission admitted, State state);

/* Derives one entry again from its rows, and stores it. */
MUST_CHECK gboolean ledger_replay(App *app, const char *id, GError **error);

/* Derives every entry again, in a transaction of its own. */
MUST_CHECK gboolean ledger_rebuild(App *app, gint64 *count, GError **error);

/* The entry that `rows` give. Its part of the tables that store/derived.h compares is written to
 * `into`, a temporary store. The caller frees. */
MUST_CHECK Entry *ledger_derive_for_audit(Store *into, const char *id, const GPtrArray *rows,
                                          GError **error);
