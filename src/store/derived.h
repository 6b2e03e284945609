/* The tables that are derived from the record. */
#pragma once

#include "store/store.h"

#define WORDS_TABLE "entry_words"

/* Their names. The caller unrefs. */
json_t *derived_tables(void);

/* The first of them whose rows differ between two stores, which may be of different kinds;
 * `*name` is left alone when there is none. Search words are only counted, against `a`'s entries;
 * history is left out, and `entries` is left to entry_store_holds(). The caller frees. */
MUST_CHECK gboolean derived_tables_compare(Store *a, Store *b, char **name, GError **error);
