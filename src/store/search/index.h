/* The table of search words, for entry_store.c. Writing needs a write transaction. */
#pragma once

#include "rules/search/terms.h"
#include "store/store.h"

MUST_CHECK gboolean search_index_add(Store *store, const Entry *entry, const SearchTerms *terms,
                                     GError **error);
MUST_CHECK gboolean search_index_remove(Store *store, const Entry *entry, GError **error);
