/* The record. Append through app/ledger.h, which keeps the derived tables in step. */
#pragma once

#include "base/digest.h"
#include "record/entry.h"
#include "record/row.h"
#include "store/store.h"

/* The number of the last row; 0 when there is none. */
MUST_CHECK gboolean record_head(Store *store, gint64 *number, GError **error);

/* The number of the last row written at or before `time`. */
MUST_CHECK gboolean record_position_at(Store *store, Instant time, gint64 *number, GError **error);

/* Sets the row's number. `entry_id` is NULL for a batch row, or one about no entry.
 * Needs a write transaction. */
MUST_CHECK gboolean record_append(Store *store, const char *entry_id, Row *row, GError **error);

/* Makes a batch row part of the entry's record. */
MUST_CHECK gboolean record_add_member(Store *store, const Row *batch, const Entry *entry,
                                      GError **error);

/* For the store: reads one number from a row of record_members, and moves on; 0 at its end. */
gint64 record_next_member(const char **numbers);

#define RECORD_END G_MAXINT64

/* An entry's `Row *` up to `position`, oldest first, batch rows included and retracted ones
 * marked. The caller unrefs. */
MUST_CHECK GPtrArray *record_rows_of(Store *store, const char *entry_id, gint64 position,
                                     GError **error);

/* Only those of one topic, newest first: at most `limit` with numbers below `before`, without the
 * retracted ones or batch rows. The caller unrefs. */
MUST_CHECK GPtrArray *record_latest_rows(Store *store, const char *entry_id, const char *topic,
                                         gint64 before, int limit, GError **error);

/* The entry's retractions, newest first. The caller unrefs. */
MUST_CHECK GPtrArray *record_retractions_of(Store *store, const char *entry_id, GError **error);

/* The ids of the entries that retracting a row would change. ERROR_NOT_FOUND when there is no such
 * row, and ERROR_CONFLICT when it is no decision and its entry's summary covers it.
 * The caller frees. */
MUST_CHECK GStrv record_owners_of(Store *store, gint64 number, GError **error);

typedef gboolean (*IdVisitor)(const char *id, gpointer data, GError **error);

/* Visits the id of every entry in the record itself, in order and in bounded memory. */
MUST_CHECK gboolean record_each_entry_id(Store *store, IdVisitor visit, gpointer data,
                                         GError **error);

typedef gboolean (*RowsVisitor)(const char *id, const GPtrArray *rows, gpointer data,
                                GError **error);

/* The same, with what record_rows_of() gives for each. The record must not
 * change meanwhile. */
MUST_CHECK gboolean record_each_entry(Store *store, gint64 position, RowsVisitor visit,
                                      gpointer data, GError **error);

/* The digest of every column of the rows after `after`, up to and including `last`. */
MUST_CHECK gboolean record_digest(Store *store, gint64 after, gint64 last, Digest *digest,
                                  GError **error);

/* The same for the rows up to `last` that retention never removes. */
MUST_CHECK gboolean record_lasting_digest(Store *store, gint64 last, Digest *digest,
                                          GError **error);
