/* Running SQL, for the files in store/. Statements are prepared once per connection, so their text
 * must come from a small fixed set.
 *
 * In migrations use BIGINT (for flags and times too), DOUBLE PRECISION and TEXT, and these words,
 * which each database spells in its own way: {key} for text that is compared or sorted by its
 * bytes, {bytes}, {serial} for a primary key that numbers itself, {row_key} for one that we number,
 * and {without_rowid} after a table. A file named NNNN-name.sqlite.sql or .postgres.sql is for that
 * database alone. */
#pragma once

#include "store/store.h"

typedef struct {
    enum {
        SQL_END,
        SQL_NULL,
        SQL_INTEGER,
        SQL_REAL,
        SQL_TEXT,
        SQL_BYTES
    } type;
    gint64 integer; /* or the length of the bytes */
    double real;
    const void *data;
} SqlValue;

/* The values of $1, $2...: SQL_VALUES(sql_text(id), sql_integer(5)). NULL stands for none. */
#define SQL_VALUES(...) ((const SqlValue[]){__VA_ARGS__, {.type = SQL_END}})

static inline SqlValue sql_integer(gint64 integer)
{
    return (SqlValue){SQL_INTEGER, .integer = integer};
}

static inline SqlValue sql_real(double real)
{
    return (SqlValue){SQL_REAL, .real = real};
}

/* NULL is SQL's NULL. Text and bytes must outlive the query. */
static inline SqlValue sql_text(const char *text)
{
    return (SqlValue){text ? SQL_TEXT : SQL_NULL, .data = text};
}

static inline SqlValue sql_bytes(const void *bytes, size_t length)
{
    return (SqlValue){SQL_BYTES, .integer = (gint64)length, .data = length > 0 ? bytes : ""};
}

/* A statement that tests a column against a JSON list, given as text in $1:
 *
 *     SQL_IN_LIST(store, "SELECT data FROM entries WHERE first_row", "BIGINT", " ORDER BY id") */
#define SQL_IN_LIST(store, before, type, after)                                                    \
    (store_is_postgres(store) ? before                                                             \
         " = ANY (ARRAY(SELECT json_array_elements_text($1::json)::" type "))" after               \
                              : before " IN (SELECT value FROM json_each($1))" after)

MUST_CHECK gboolean sql_run(Store *store, const char *sql, const SqlValue *values, GError **error);

/* As sql_run, but in a write transaction it need not wait for the server: an error may then come
 * from any later statement or from the commit, and sql_changes() says nothing. */
MUST_CHECK gboolean sql_send(Store *store, const char *sql, const SqlValue *values, GError **error);

/* How many rows the last sql_run changed. */
gint64 sql_changes(const Store *store);

/* The first column of the first row; `*result` is left alone when there is none or it is NULL. */
MUST_CHECK gboolean sql_fetch_integer(Store *store, const char *sql, const SqlValue *values,
                                      gint64 *result, GError **error);
MUST_CHECK gboolean sql_fetch_text(Store *store, const char *sql, const SqlValue *values,
                                   char **result, GError **error); /* the caller frees */

/* All rows are fetched before this returns, so reading them cannot fail and other statements may
 * run meanwhile. Go through a large table a page at a time. */
typedef struct SqlRows SqlRows;

MUST_CHECK SqlRows *sql_query(Store *store, const char *sql, const SqlValue *values,
                              GError **error);
void sql_rows_free(SqlRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SqlRows, sql_rows_free)

gint64 sql_row_count(const SqlRows *rows);

/* Moves to the first row, then to each next one. */
gboolean sql_next(SqlRows *rows);

gboolean sql_is_null(const SqlRows *rows, int column);
gint64 sql_get_integer(const SqlRows *rows, int column);   /* 0 for NULL */
const char *sql_get_text(const SqlRows *rows, int column); /* borrowed; NULL for NULL */
GBytes *sql_get_bytes(const SqlRows *rows, int column);    /* the caller unrefs */
/* Parses a text column. The caller unrefs. */
MUST_CHECK json_t *sql_get_json(const SqlRows *rows, int column, GError **error);
