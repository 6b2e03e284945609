/* The words under which an entry is indexed, and the query that finds them. Both databases are
 * given finished words, so they agree. */
#pragma once

#include "base/json.h"

/* The distinct folded words of a list of texts, with spaces between. "LangGraph" also gives
 * "graph"; Chinese and Japanese give each character and each pair. The caller frees. */
char *search_words(const json_t *texts, const char *name);

typedef enum {
    SEARCH_ANYWHERE,
    SEARCH_NAME,
} SearchScope;

typedef enum {
    SEARCH_PLAIN, /* for search_words_have() */
    SEARCH_FTS5,
    SEARCH_TSQUERY,
} SearchDialect;

/* A query that wants a word beginning with each word of `text`; empty when that has none. The
 * caller frees. */
char *search_query(const char *text, SearchScope scope, SearchDialect dialect);

/* Whether a result of search_words() answers a plain query. */
gboolean search_words_have(const char *words, const char *wanted);
