/* Tables as people save them: separated by commas, semicolons or tabs, perhaps under a title; or
 * JSON, or JSON Lines. Headers match whatever their case, spacing and punctuation. */
#pragma once

#include "base/file.h"
#include "base/json.h"

typedef struct {
    const char *spelling;
    const char *column;
} ColumnAlias;

typedef struct {
    const char *const *columns;      /* NULL-ended; lower case, with underscores */
    const ColumnAlias *aliases;      /* optional; ended by {0} */
    const char *const *list_members; /* optional; as for json_stream_each */
} TableShape;

/* Borrowed by the visitor. */
typedef struct {
    const char *path;
    gint64 line;
    json_t *cells;  /* by known column, without the empty ones: trimmed text, or any JSON value */
    json_t *places; /* by known column, its position from 1; NULL in JSON */
    char delimiter; /* 0 in JSON */
} TableRow;

typedef gboolean (*TableVisitor)(const TableRow *row, gpointer data, GError **error);

/* Visits each row that is not empty. `file` comes from text_file_open and is read from its start.
 * The names of columns that the shape lacks become keys of `unknown_columns`, unless it is NULL. */
MUST_CHECK gboolean table_file_each(FILE *file, const char *path, const TableShape *shape,
                                    TableVisitor visit, gpointer data, json_t *unknown_columns,
                                    GError **error);

/* Puts the file, the line and (unless NULL) the column before the error's message. Gives FALSE. */
gboolean table_row_blame(const TableRow *row, const char *column, GError **error);
