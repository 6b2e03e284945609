/* How a page spells rows: cell after cell, each as its length in four bytes with the highest first,
 * then its content and a NUL. Numbers are written in digits, and NULL is the length CELL_NULL
 * alone. Backups hold pages, so this never changes. */
#pragma once

#include "store/sql.h"

#define CELL_NULL G_MAXUINT32

typedef enum {
    COLUMN_INTEGER = 'i',
    COLUMN_REAL = 'r',
    COLUMN_TEXT = 't',
    COLUMN_BYTES = 'b',
} ColumnType;

/* Borrowed from a page. */
typedef struct {
    const char *content; /* NULL for SQL's NULL */
    size_t length;
} PageCell;

/* Adds the cell in this column of the present row. */
void page_add_cell(GByteArray *page, const SqlRows *rows, int column);

/* The PageCells of a page of rows with `width` columns. The caller unrefs. */
MUST_CHECK GArray *page_cells(GBytes *page, size_t width, GError **error);

SqlValue cell_value(const PageCell *cell, char type);

/* "a", "b" from a list of names. The caller frees. */
char *column_list(const json_t *names);
