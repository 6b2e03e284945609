/* What has changed in the store, for those who keep what they have read. */
#pragma once

#include "base/digest.h"
#include "store/store.h"

typedef struct {
    gint64 last_row; /* the latest that any entry has taken */
    Digest shared;   /* of the values that could change any answer */
} StorePlace;

MUST_CHECK gboolean changes_place(Store *store, StorePlace *place, GError **error);

/* Entries may have changed though none took a row. */
MUST_CHECK gboolean changes_note_rebuild(Store *store, gint64 now_ms, GError **error);

typedef void (*NameVisitor)(const char *name, gpointer data);

/* Visits the id and the stored keys of each entry that took a row after `row`. With more than
 * `most` such entries it visits none, and sets `*are_too_many`. */
MUST_CHECK gboolean changes_each_name(Store *store, gint64 row, gint64 most, NameVisitor visit,
                                      gpointer data, gboolean *are_too_many, GError **error);

/* For PostgreSQL: a text that every commit changes. The caller frees. */
MUST_CHECK char *changes_snapshot(Store *store, GError **error);
