/* Fills an unused database with the rows of another, whole or not at all. */
#pragma once

#include "store/store.h"

typedef struct Loader Loader;

/* Begins a write transaction, and empties `tables`, which come from tables_of_format(). A database
 * that has a record or a publication is an ERROR_CONFLICT. */
MUST_CHECK Loader *loader_begin(Store *store, json_t *tables, GError **error);

/* A PageVisitor, whose data is the loader. */
MUST_CHECK gboolean loader_add_page(const json_t *table, GBytes *page, gpointer data,
                                    GError **error);

/* Puts back the triggers that loading did without, and commits. */
MUST_CHECK gboolean loader_finish(Loader *loader, GError **error);

void loader_free(Loader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loader, loader_free)
