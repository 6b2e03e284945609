/* What entry_store.c and entry_query.c share. */
#pragma once

#include "record/entry.h"
#include "store/sql.h"

enum {
    MAX_FOUND = 100 /* by entry_store_find() */
};

/* The entries in what is left of `rows` of {data, id}, at most `limit`. The caller unrefs. */
MUST_CHECK GPtrArray *entries_from_rows(Store *store, SqlRows *rows, guint limit, GError **error);

/* A key as it is indexed: itself, or its digest when it is very long. The caller frees. */
char *stored_key(const char *key);
