/* The words under which an entry is indexed, and the queries that find them. Both databases are
 * given finished words, so they agree. */
#pragma once

#include "rules/search/terms.h"

/* How an entry answers a text, from the best way to the least. */
typedef enum {
    MATCH_IDENTIFIED, /* see EntryQuery */
    MATCH_OFFICIAL,   /* the text is its proven domain, or its maker and all of its name */
    MATCH_MAKER,      /* the text is its maker, with or without its name */
    MATCH_BY_MAKER,   /* one word of several is its maker */
    MATCH_NAME,
    MATCH_IN_NAME,
    MATCH_DESCRIBED,
    MATCH_IN_TOOLS,
    MATCH_ANY,
} Match;

/* The distinct folded words of an entry, with spaces between. "LangGraph" also gives "graph", and
 * the name "file system" "filesystem"; Chinese and Japanese give each character and each pair.
 * `tools` is a tool list, or NULL. The caller frees. */
char *search_words(const SearchTerms *terms, const json_t *tools);

typedef enum {
    SEARCH_PLAIN, /* for search_words_have() */
    SEARCH_FTS5,
    SEARCH_TSQUERY,
} SearchDialect;

/* A query for the entries that answer `text` in that way; empty when the text has no words. From
 * MATCH_IN_NAME on, each way takes in the one before it. The caller frees. */
char *search_query(const char *text, Match match, SearchDialect dialect);

/* A query for those that answer in any way from MATCH_OFFICIAL to `last`, which is at most
 * MATCH_NAME. The caller frees. */
char *search_query_up_to(const char *text, Match last, SearchDialect dialect);

/* Whether a result of search_words() answers a plain query. */
gboolean search_words_have(const char *words, const char *wanted);
