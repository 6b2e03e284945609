/* The tables of a registry, and their rows in a form that both databases read and write. */
#pragma once

#include "store/store.h"

/* [{name, columns: [NAME], types, key: [NAME]}] for every table that these migrations make, found
 * by running them. `types` has a ColumnType for each column. The index of search words is left
 * out, since each database has its own kind. The caller unrefs. */
MUST_CHECK json_t *tables_of_format(const json_t *migrations, GError **error);

/* `page` holds whole rows, as cells.h spells them, and is lent for the call. */
typedef gboolean (*PageVisitor)(const json_t *table, GBytes *page, gpointer data, GError **error);

/* Visits all rows in the order of their key, a few megabytes at a time. Call it in a transaction.
 */
MUST_CHECK gboolean table_each_page(Store *store, const json_t *table, PageVisitor visit,
                                    gpointer data, GError **error);
