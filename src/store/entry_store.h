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

/* `terms`, from entry_index_terms(), may be NULL when they have not changed. */
MUST_CHECK gboolean entry_store_put(Store *store, const Entry *entry, const json_t *terms,
                                    GError **error);

/* Whether the stored row is what entry_store_put() would write for this entry. */
MUST_CHECK gboolean entry_store_holds(Store *store, const Entry *entry, gboolean *holds,
                                      GError **error);

/* Empties the tables of entries, their keys and their search words. */
MUST_CHECK gboolean entry_store_clear(Store *store, GError **error);
