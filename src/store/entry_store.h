/* The present state of entries: derived from the record, and kept for speed. */
#pragma once

#include "record/entry.h"
#include "store/store.h"

/* `*entry` is NULL when there is none. Public or not. The caller frees. */
MUST_CHECK gboolean entry_store_get(Store *store, const char *id, Entry **entry, GError **error);

/* The `Entry *` that have a key of rules/identity.h, oldest first, public or not; of one kind
 * unless that is NULL; at most 100. The caller unrefs. */
MUST_CHECK GPtrArray *entry_store_find(Store *store, const char *key, const char *kind,
                                       GError **error);

/* Adds to `ids`, as keys, every entry that had this key when the record ended at `position`, and
 * perhaps some that did not. */
MUST_CHECK gboolean entry_store_ids_since(Store *store, const char *key, gint64 position,
                                          json_t *ids, GError **error);

/* Writing needs a write transaction. This is for an entry that is not yet stored. */
MUST_CHECK gboolean entry_store_add(Store *store, const Entry *entry, GError **error);

/* Only its keys and its part of the tallies, for a store that is made to be compared. */
MUST_CHECK gboolean entry_store_add_indexes(Store *store, const Entry *entry, GError **error);

/* How an entry is stored, noted before it changes so that only what differs is written. */
typedef struct StoredEntry StoredEntry;

StoredEntry *stored_entry_new(const Entry *entry);
void stored_entry_free(StoredEntry *stored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredEntry, stored_entry_free)

MUST_CHECK gboolean entry_store_update(Store *store, const Entry *entry, const StoredEntry *before,
                                       GError **error);

/* Replaces whatever is stored of the entry, if anything. `terms` is from entry_index_terms(). */
MUST_CHECK gboolean entry_store_put(Store *store, const Entry *entry, const json_t *terms,
                                    GError **error);

/* For an entry whose rows were copied from another database, which brings no search words. */
MUST_CHECK gboolean entry_store_add_words(Store *store, const Entry *entry, GError **error);

/* Remakes the keys and search words of the entries that a migration has marked. It begins its own
 * transaction, if there are any. */
MUST_CHECK gboolean entry_store_catch_up(Store *store, GError **error);

/* Whether the stored row is what entry_store_put() would write for this entry. */
MUST_CHECK gboolean entry_store_holds(Store *store, const Entry *entry, gboolean *holds,
                                      GError **error);

/* Empties the tables of entries, their keys and their search words. */
MUST_CHECK gboolean entry_store_clear(Store *store, GError **error);

/* A list of the ids of the entries that are not public. The caller unrefs. */
MUST_CHECK json_t *entry_store_private_ids(Store *store, GError **error);
