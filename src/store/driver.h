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
    /* Optional. Whether its last use found no server. */
    gboolean (*is_lost)(void *connection);
    /* Called once the database is known not to be from a newer version. */
    gboolean (*adopt)(void *connection, GError **error);
    /* Several statements, without values. */
    gboolean (*run_script)(void *connection, const char *sql, GError **error);
    /* Adds its result to `rows`, unless that is NULL. */
    gboolean (*execute)(void *connection, const char *sql, const SqlValue *values, SqlRows *rows,
                        gint64 *changes, GError **error);
    /* Optional. Queues a statement of a transaction; the next call that waits reports its error. */
    gboolean (*send)(void *connection, const char *sql, const SqlValue *values, GError **error);
} Driver;

#define SQLITE_CACHE_KB 16384

extern const Driver sqlite_driver;
extern const Driver postgres_driver;

typedef struct {
    Instant at;
    gint64 trust, ceiling, health; /* in tenths */
    gint64 known;
} ScorePoint;

/* What the one writer knows without asking. It lasts no longer than the transaction. */
typedef struct {
    gint64 record_head; /* 0 until it is known */
    json_t *tallies;    /* entry_tally.c's changes that are not yet written */
    guint64 *presence;  /* entry_presence.c's filter */
    gint64 misses;
    gint64 misses_for_filter;
    gint64 added; /* entries, for entry_bulk.c */
    GString *dropped_indexes;
    GArray *held_words;        /* that search/index.c has yet to write */
    gboolean has_noted_naming; /* for changes.c */
    struct {
        gint64 first_row; /* of its entry; 0 when none is known */
        ScorePoint point;
    } last_point; /* that score_store.c last read or wrote, since a replay asks at every row */
    gboolean is_replaying; /* one entry's rows, for projection.c */
    gboolean owes_move;    /* score_store.c has yet to note the move to `last_point` */
} WriterMemory;

struct Store {
    WriterMemory memory;
    const Driver *driver;
    void *connection;
    int depth; /* of open transactions */
    gboolean is_writing;
    gint64 changes;
    struct DecisionBook *decisions; /* as company/decision_store.c last read them */
    char *decisions_stamp;
    struct ServerShortlist *shortlist;
    struct ReadMemory *read_memory; /* these two are NULL but in a long reading */
    struct KnownBatches *batches;
};

/* Batch rows, which many entries share, so that each is parsed about once. */
struct KnownBatches *known_batches_new(void);
void known_batches_free(struct KnownBatches *known);

/* The `Row *` that a query gives, which selects these from `record r`. The caller unrefs. */
#define RECORD_COLUMNS "r.number, r.type, r.topic, r.actor, r.at, r.body"
GPtrArray *record_query(Store *store, const char *sql, const SqlValue *values, GError **error);

/* Begins, commits or rolls back a transaction or a savepoint, keeping WriterMemory true. */
gboolean sql_control(Store *store, const char *sql, GError **error);

/* For drivers: cells are added row by row, as text or bytes; NULL is SQL's NULL. */
void sql_rows_set_width(SqlRows *rows, int columns);
void sql_rows_add_cell(SqlRows *rows, const void *content, size_t length);
void sql_rows_add_integer(SqlRows *rows, gint64 value);
