/* The table of search words, for entry_store.c. Writing needs a write transaction. */
#pragma once

#include "rules/search/terms.h"
#include "store/store.h"

MUST_CHECK gboolean search_index_add(Store *store, const Entry *entry, const SearchTerms *terms,
                                     GError **error);
MUST_CHECK gboolean search_index_remove(Store *store, const Entry *entry, GError **error);

/* Statements for the first rows of the entries that answer `value`, a search_query(). */
#define SEARCH_POSTGRES(value) "SELECT first_row FROM entry_words WHERE words @@ " value "::tsquery"
#define SEARCH_SQLITE(value)                                                                       \
    "SELECT rowid AS first_row FROM entry_words WHERE entry_words MATCH " value
