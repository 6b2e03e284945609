#include "base/text.h"
#include "store/commit_counter.h"
#include "store/damage.h"
#include "store/driver.h"
#include "store/search/words.h"

#include <sqlite3.h>

enum {
    BUSY_TIMEOUT_MS = 300 * 1000
};

typedef struct {
    sqlite3 *database;
    GHashTable *statements; /* by their SQL */
    gboolean is_committing;
    CommitCounter *counter; /* while it is, if a server watches */
} Connection;

/* SQLite calls this just before a commit, while no other connection can write. */
static int begin_commit(void *data)
{
    Connection *connection = data;
    const char *path = sqlite3_db_filename(connection->database, "main");
    if (!connection->is_committing && !text_is_empty(path)) {
        connection->is_committing = TRUE;
        connection->counter = commit_counter_begin(path);
    }
    return 0;
}

static void end_commit(Connection *connection)
{
    if (connection->is_committing)
        commit_counter_end(g_steal_pointer(&connection->counter),
                           sqlite3_db_filename(connection->database, "main"));
    connection->is_committing = FALSE;
}

static gboolean report(const Connection *connection, GError **error)
{
    const char *path = sqlite3_db_filename(connection->database, "main");
    int code = sqlite3_errcode(connection->database) & 0xff;
    int cause = sqlite3_system_errno(connection->database);
    if (code == SQLITE_CORRUPT) {
        g_set_error(error, STORE_DAMAGE, 0, "the database %s is damaged; " DAMAGE_ADVICE,
                    path ? path : "");
        return FALSE;
    }
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && cause != 0)
        return fail(error, ERROR_UNAVAILABLE, "database %s: %s (%s)", path ? path : "",
                    sqlite3_errmsg(connection->database), g_strerror(cause));
    return fail(error, ERROR_UNAVAILABLE, "database %s: %s", path ? path : "",
                sqlite3_errmsg(connection->database));
}

static void finalize_statement(gpointer statement)
{
    sqlite3_finalize(statement);
}

static void close_connection(void *data)
{
    Connection *connection = data;
    g_hash_table_unref(connection->statements);
    sqlite3_close(connection->database);
    g_free(connection);
}

static gboolean run_script(void *data, const char *sql, GError **error)
{
    Connection *connection = data;
    int status = sqlite3_exec(connection->database, sql, NULL, NULL, NULL);
    end_commit(connection);
    return status == SQLITE_OK || report(connection, error);
}

/* SQLite's own handler sleeps up to 100 ms at a time, which starves a busy process's writers. */
static int wait_for_turn(G_GNUC_UNUSED void *data, int attempts)
{
    g_usleep(1000);
    return attempts < BUSY_TIMEOUT_MS;
}

/* has_words(WORDS, WANTED), to test one row where asking the index would list every match. */
static void has_words(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    const char *words = (const char *)sqlite3_value_text(values[0]);
    const char *wanted = (const char *)sqlite3_value_text(values[1]);
    sqlite3_result_int(context, words && wanted && search_words_have(words, wanted));
}

/* Its count of the memory in use puts every thread's allocations under one lock. */
static gpointer configure_library(G_GNUC_UNUSED gpointer data)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    return NULL;
}

static void *open_connection(const char *path, GError **error)
{
    static GOnce configured = G_ONCE_INIT;
    g_once(&configured, configure_library, NULL);
    Connection *connection = g_new0(Connection, 1);
    connection->statements =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize_statement);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI;
    if (sqlite3_open_v2(path, &connection->database, flags, NULL) != SQLITE_OK) {
        g_set_error(error, ASSAY_ERROR, ERROR_UNAVAILABLE, "database %s: %s", path,
                    sqlite3_errmsg(connection->database));
        close_connection(connection);
        return NULL;
    }
    sqlite3_busy_handler(connection->database, wait_for_turn, NULL);
    sqlite3_commit_hook(connection->database, begin_commit, connection);
    sqlite3_create_function(connection->database, "has_words", 2, SQLITE_UTF8, NULL, has_words,
                            NULL, NULL);
    return connection;
}

static gboolean adopt(void *data, GError **error)
{
    Connection *connection = data;
    /* Only a new file takes this. Entries would leave much of a smaller page empty. */
    run_script(connection, "PRAGMA page_size = 8192", NULL);
    /* Two processes that both switch a new file to WAL get "busy" without the usual wait. */
    for (int attempt = 0; attempt < 500; attempt++) {
        if (sqlite3_exec(connection->database, "PRAGMA journal_mode = WAL", NULL, NULL, NULL) !=
            SQLITE_BUSY)
            break;
        sqlite3_sleep(10);
    }
    return run_script(connection,
                      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                      "PRAGMA cache_size = -" G_STRINGIFY(
                          SQLITE_CACHE_KB) "; PRAGMA journal_size_limit = 67108864",
                      error);
}

static sqlite3_stmt *prepare(Connection *connection, const char *sql)
{
    sqlite3_stmt *statement = g_hash_table_lookup(connection->statements, sql);
    if (statement)
        return statement;
    /* To SQLite, $2 is a name that is numbered by where it first stands; ?2 is the second value. */
    g_autofree char *numbered = g_strdup(sql);
    for (char *at = numbered; *at; at++)
        if (*at == '$' && g_ascii_isdigit(at[1]))
            *at = '?';
    if (sqlite3_prepare_v3(connection->database, numbered, -1, SQLITE_PREPARE_PERSISTENT,
                           &statement, NULL) == SQLITE_OK)
        g_hash_table_insert(connection->statements, g_strdup(sql), statement);
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int position, const SqlValue *value)
{
    switch (value->type) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(statement, position, value->integer);
    case SQL_REAL:
        return sqlite3_bind_double(statement, position, value->real);
    case SQL_TEXT:
        return sqlite3_bind_text(statement, position, value->data, -1, SQLITE_STATIC);
    case SQL_BYTES:
        return sqlite3_bind_blob64(statement, position, value->data, (sqlite3_uint64)value->integer,
                                   SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, position);
    }
}

static void copy_cell(sqlite3_stmt *statement, int column, SqlRows *rows)
{
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_NULL) {
        sql_rows_add_cell(rows, NULL, 0);
    } else if (type == SQLITE_FLOAT) {
        /* SQLite's own text for a real keeps only fifteen digits. */
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_dtostr(digits, sizeof digits, sqlite3_column_double(statement, column));
        sql_rows_add_cell(rows, digits, strlen(digits));
    } else if (type == SQLITE_INTEGER) {
        sql_rows_add_integer(rows, sqlite3_column_int64(statement, column));
    } else {
        const void *content = sqlite3_column_blob(statement, column);
        sql_rows_add_cell(rows, content ? content : "",
                          (size_t)sqlite3_column_bytes(statement, column));
    }
}

static gboolean execute(void *data, const char *sql, const SqlValue *values, SqlRows *rows,
                        gint64 *changes, GError **error)
{
    Connection *connection = data;
    sqlite3_stmt *statement = prepare(connection, sql);
    if (!statement)
        return report(connection, error);

    int status = SQLITE_OK;
    int wanted = sqlite3_bind_parameter_count(statement);
    for (int i = 0; status == SQLITE_OK && i < wanted && values[i].type != SQL_END; i++)
        status = bind_value(statement, i + 1, &values[i]);
    int width = rows ? sqlite3_column_count(statement) : 0;
    if (rows)
        sql_rows_set_width(rows, width);
    if (status == SQLITE_OK)
        while ((status = sqlite3_step(statement)) == SQLITE_ROW)
            for (int column = 0; column < width; column++)
                copy_cell(statement, column, rows);

    gboolean done = status == SQLITE_DONE || report(connection, error);
    *changes = sqlite3_changes(connection->database);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    end_commit(connection);
    return done;
}

static const DialectWord words[] = {
    {"{key}", "TEXT"},
    {"{bytes}", "BLOB"},
    {"{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT"},
    {"{row_key}", "INTEGER PRIMARY KEY"},
    {"{without_rowid}", "WITHOUT ROWID"},
    {0},
};

const Driver sqlite_driver = {
    .name = "sqlite",
    .begin_read = "BEGIN",
    .begin_write = "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
    .begin_light_write = "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
    .count_migration_tables = "SELECT count(*) FROM sqlite_master WHERE name = 'migrations'",
    .words = words,
    .open = open_connection,
    .close = close_connection,
    .adopt = adopt,
    .run_script = run_script,
    .execute = execute,
};
