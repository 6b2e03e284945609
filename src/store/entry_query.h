/* Lists of entries. */
#pragma once

#include "record/entry.h"
#include "store/store.h"

/* Best first, unknown last; equal scores by id. */
typedef enum {
    SORT_TRUST,
    SORT_HEALTH,
    SORT_ID,
    SORT_NAME,
    SORT_NEWEST,
    SORT_MATCH, /* by Match (store/search/words.h), then by evidence; with no text, by trust */
} EntrySort;

MUST_CHECK gboolean entry_sort_parse(const char *name, EntrySort *sort, GError **error);

#define STATE_BIT(state) (1U << (state))

enum {
    MAX_MORE_KEYS = 12
};

/* A member left at zero does not filter. */
typedef struct {
    gboolean include_private; /* hidden entries and the four private states too */
    const char *text;         /* each of its words must begin a word of the entry */
    gint64 identified;        /* the first row of an entry that SORT_MATCH puts first, whatever its
                                 words; set by app/search.h */
    const char *kind;
    const char *category;
    const char *grade;
    const char *key;                      /* of rules/identity.h, or from an axis's index */
    const char *more_keys[MAX_MORE_KEYS]; /* which it must have too; any may be NULL */
    const char *part_keys[2]; /* with no text, SORT_MATCH lists those with the first key and then
                                 those with the second; no entry may have both */
    unsigned states;          /* STATE_BITs */
    gint64 changed_after_row;
    EntrySort sort;
    const char *cursor;
    gboolean backwards; /* the page before the cursor, still in the list's order */
    int limit;          /* of one page; 50 when zero */
    int count_limit;    /* where a count by text or key may stop, since it visits each match */
} EntryQuery;

/* One page of `Entry *`. `*next_cursor`, if asked for, is NULL on the last page. The caller frees
 * both. */
MUST_CHECK GPtrArray *entry_query_page(Store *store, const EntryQuery *query, char **next_cursor,
                                       GError **error);

/* Whether the entry has the words of `text`, its tools' aside. */
gboolean entry_has_words(const Entry *entry, const char *text);

/* Whether `text` is the maker or the proven domain of any public entry. */
MUST_CHECK gboolean entry_query_has_maker(Store *store, const char *text, gboolean *has,
                                          GError **error);

/* The cursor that stands at an entry. The caller frees. */
char *entry_query_cursor(const EntryQuery *query, const Entry *entry);

/* `entry` is lent for the call. Returning FALSE ends the walk with that error. */
typedef gboolean (*EntryVisitor)(Entry *entry, gpointer data, GError **error);

/* Visits every match, holding a page of them at a time. With SORT_ID the visitor may change the
 * entry. */
MUST_CHECK gboolean entry_query_each(Store *store, const EntryQuery *query, EntryVisitor visit,
                                     gpointer data, GError **error);

/* How many match; with a cursor, how many of them come after it. */
MUST_CHECK gboolean entry_query_count(Store *store, const EntryQuery *query, gint64 *count,
                                      GError **error);

/* Its place by trust, from 1, among the public entries of its kind. */
MUST_CHECK gboolean entry_query_rank(Store *store, const Entry *entry, gint64 *rank,
                                     GError **error);

/* [{name, count}] over public entries, of one kind unless that is NULL; the largest first.
 * The caller unrefs. */
MUST_CHECK json_t *entry_query_category_page(Store *store, const char *kind, gint64 offset,
                                             int limit, GError **error);

/* Visits every entry that has the key, public or not, in the order of their ids. */
MUST_CHECK gboolean entry_query_each_with_key(Store *store, const char *key, EntryVisitor visit,
                                              gpointer data, GError **error);
