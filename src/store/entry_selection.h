/* The SQL of an EntryQuery, for entry_query.c. A list can be had by walking an index in its order
 * and testing each entry, or by taking all that one filter admits and sorting those. Only the
 * number of matches tells which is quick, so Assay chooses, and writes SQL that leaves the database
 * no other way. The text varies with which filters are set, never with their values. */
#pragma once

#include "store/entry_query.h"
#include "store/search/words.h"
#include "store/sql.h"

/* SORT_MATCH lists parts one after another: each Match of the text, or else each of the query's
 * part_keys. Other lists have none. */
int query_part_count(const EntryQuery *query);

enum {
    WHOLE_LIST = -1 /* in place of a part; it leaves out the identified entry */
};

/* Where a cursor stands: at an id, and before that at a number or a name. */
typedef struct {
    const char *id; /* NULL for the start */
    gint64 number;
    const char *name;
} Place;

typedef struct Selection Selection;

/* Borrows its arguments. */
Selection *selection_new(Store *store, const EntryQuery *query, int part, Place after);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* The stored text of the first `limit` entries, in the order of travel. */
MUST_CHECK SqlRows *selection_page(Selection *selection, gint64 limit, GError **error);

/* The first row of every entry, in order. */
MUST_CHECK SqlRows *selection_list(Selection *selection, GError **error);

MUST_CHECK gboolean selection_count(Selection *selection, gint64 *count, GError **error);
