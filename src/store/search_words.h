/* The words under which an entry is indexed, and the query that finds them. Both databases are
 * given finished words, so they agree. */
#pragma once

#include "base/json.h"

/* The distinct folded words of a list of texts, with spaces between. "LangGraph" also gives
 * "graph"; Chinese and Japanese give each character and each pair. The caller frees. */
char *search_words(const json_t *texts);

/* An FTS5 query or a tsquery, which wants a word beginning with each word of `text`; empty when
 * that has none. The caller frees. */
char *search_query(const char *text, gboolean for_postgres);
