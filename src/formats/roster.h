/* Rosters: tables of claims, with evidence that was gathered elsewhere. */
#pragma once

#include "formats/table_file.h"
#include "formats/typed_date.h"

typedef struct {
    Instant now;          /* nothing can have been observed after it */
    DateOrder date_order; /* unless known, the file's other dates may settle it */
    char decimal_mark;    /* likewise; 0 when not known */
    json_t *total_lines;  /* optional: gains the line of each row of totals, which is passed over */
} RosterOptions;

/* Borrowed by the visitor. */
typedef struct {
    const TableRow *source;
    json_t *claims; /* in their stored form */
    json_t *signals;
    Instant observed_at; /* 0 when the row does not say */
    gboolean is_hidden;
} RosterRow;

typedef gboolean (*RosterVisitor)(const RosterRow *row, gpointer data, GError **error);

/* As table_file_each(). An error names the file, the line, the column and the cause. */
MUST_CHECK gboolean roster_each(FILE *file, const char *path, const RosterOptions *options,
                                RosterVisitor visit, gpointer data, json_t *unknown_columns,
                                GError **error);

/* Every column's name. The caller frees. */
GStrv roster_columns(void);
