/* Rows as JSON objects, for the files in this folder. */
#pragma once

#include "store/sql.h"

typedef struct {
    const char *name;
    enum {
        COLUMN_TEXT,
        COLUMN_INTEGER,
        COLUMN_TIME, /* given as RFC 3339 */
        COLUMN_JSON,
    } type;
} Column;

/* A list with an object for each row. `columns` is ended by {0}. The caller unrefs. */
MUST_CHECK json_t *select_objects(Store *store, const char *sql, const SqlValue *values,
                                  const Column *columns, GError **error);

/* The first of those; `*object` is NULL when there is none. The caller unrefs. */
MUST_CHECK gboolean select_object(Store *store, const char *sql, const SqlValue *values,
                                  const Column *columns, json_t **object, GError **error);
