/* What SQLite and PostgreSQL each provide to the rest of the store. */
#pragma once

#include "store/sql.h"

typedef struct {
    const char *word; /* as written in a migration: "{key}" */
    const char *spelling;
} DialectWord;

typedef struct {
    const char *name; /* as in the names of migrations */
    const char *begin_read;
    const char *begin_write; /* waits for the one writer's turn */
    const char *begin_light_write;
    const char *count_migration_tables;
    const DialectWord *words; /* ended by {0} */

    void *(*open)(const char *location, GError **error);
    void (*close)(void *connection);
    /* Called once the database is known not to be from a newer version. */
    gboolean (*adopt)(void *connection, GError **error);
    /* Several statements, without values. */
    gboolean (*run_script)(void *connection, const char *sql, GError **error);
    /* Adds its result to `rows`, unless that is NULL. */
    gboolean (*execute)(void *connection, const char *sql, const SqlValue *values, SqlRows *rows,
                        gint64 *changes, GError **error);
} Driver;

extern const Driver sqlite_driver;
extern const Driver postgres_driver;

struct Store {
    const Driver *driver;
    void *connection;
    int depth; /* of open transactions */
    gboolean is_writing;
    gint64 changes;
};

/* For drivers: cells are added row by row, as text or bytes; NULL is SQL's NULL. */
void sql_rows_set_width(SqlRows *rows, int columns);
void sql_rows_add_cell(SqlRows *rows, const void *content, size_t length);

/* Brings the tables up to date. */
MUST_CHECK gboolean store_migrate(Store *store, GError **error);
