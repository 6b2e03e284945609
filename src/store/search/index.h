/* The table of search words. Writing needs a write transaction. */
#pragma once

#include "rules/search/terms.h"
#include "store/store.h"

MUST_CHECK gboolean search_index_add(Store *store, const Entry *entry, const SearchTerms *terms,
                                     GError **error);
MUST_CHECK gboolean search_index_remove(Store *store, const Entry *entry, GError **error);

/* Around the adding of many entries in no order, during which nothing is searched or removed. */
void search_index_hold(Store *store);
MUST_CHECK gboolean search_index_release(Store *store, GError **error);

/* Statements for the first rows of the entries that answer `value`, a search_query(). */
#define SEARCH_POSTGRES(value) "SELECT first_row FROM entry_words WHERE words @@ " value "::tsquery"
#define SEARCH_SQLITE(value)                                                                       \
    "SELECT rowid AS first_row FROM entry_words WHERE entry_words MATCH " value
