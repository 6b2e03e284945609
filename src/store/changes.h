/* What has changed in the store, for those who keep what they have read. */
#pragma once

#include "base/digest.h"
#include "store/commit_counter.h"
#include "store/store.h"

typedef struct {
    gint64 last_row; /* the latest that any entry has taken */
    gint64 namings;  /* it rises when an entry is added or its keys change */
    Digest shared;   /* of the values that could change any answer */
} StorePlace;

MUST_CHECK gboolean changes_place(Store *store, StorePlace *place, GError **error);

/* Entries may have changed though none took a row. */
MUST_CHECK gboolean changes_note_rebuild(Store *store, gint64 now_ms, GError **error);

/* An id or a key may have come to name an entry that it did not name before. */
MUST_CHECK gboolean changes_note_naming(Store *store, GError **error);

/* A name that an entry always has, and that is quicker to find than its id. */
ShortText changes_own_name(gint64 first_row);

typedef void (*NameVisitor)(const char *name, gpointer data);

/* Visits the own name of each entry that took a row between two places, and its id and stored keys
 * too unless none can be new. With more than `most` such entries it visits none, and sets
 * `*are_too_many`. */
MUST_CHECK gboolean changes_each_name(Store *store, const StorePlace *from, const StorePlace *to,
                                      gint64 most, NameVisitor visit, gpointer data,
                                      gboolean *are_too_many, GError **error);

/* A text that every commit by another connection changes. The caller frees. */
MUST_CHECK char *changes_snapshot(Store *store, GError **error);

/* Tells more cheaply that there was no commit. NULL on PostgreSQL, or if it cannot be had. */
CommitCounter *changes_counter(Store *store);
