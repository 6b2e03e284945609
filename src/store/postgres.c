#include "store/driver.h"
#include "store/postgres_link.h"

#include <string.h>

enum {
    MAX_VALUES = 32,
    MAX_QUEUED = 4096,
    /* From pg_type, whose header belongs to the server's package. */
    TYPE_BYTEA = 17,
    TYPE_INT8 = 20,
    TYPE_TEXT = 25,
    TYPE_FLOAT8 = 701,
};

typedef struct {
    PostgresLink link;
    GHashTable *statements; /* the name of each, by its SQL and the types of its values */
    gboolean in_transaction;
    int queued; /* statements in the pipeline, whose results are unread */
} Connection;

typedef struct {
    int count;
    Oid types[MAX_VALUES];
    const char *contents[MAX_VALUES];
    int lengths[MAX_VALUES];
    int is_binary[MAX_VALUES];
    char numbers[MAX_VALUES][G_ASCII_DTOSTR_BUF_SIZE];
} Parameters;

static void close_connection(void *data)
{
    Connection *connection = data;
    g_hash_table_unref(connection->statements);
    link_close(&connection->link);
    g_free(connection);
}

static void *open_connection(const char *url, GError **error)
{
    Connection *connection = g_new0(Connection, 1);
    connection->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (link_open(&connection->link, url, error))
        return connection;
    close_connection(connection);
    return NULL;
}

static gboolean is_lost(void *data)
{
    return PQstatus(((Connection *)data)->link.server) != CONNECTION_OK;
}

static gboolean adopt(G_GNUC_UNUSED void *connection, G_GNUC_UNUSED GError **error)
{
    return TRUE;
}

/* After the server restarts. Never within a transaction, whose first half would be lost. */
static void reconnect_if_lost(Connection *connection)
{
    if (!connection->in_transaction && link_reconnect_if_lost(&connection->link))
        g_hash_table_remove_all(connection->statements);
}

/* Waits for the queued statements. Gives the result of the first that failed, or else of the last.
 */
static PGresult *drain(Connection *connection)
{
    PGresult *kept = NULL;
    gboolean is_synced = PQpipelineSync(connection->link.server);
    for (; connection->queued > 0; connection->queued--)
        for (PGresult *result; (result = link_next_result(&connection->link));) {
            gboolean keeps_failure = kept && PQresultStatus(kept) == PGRES_FATAL_ERROR;
            PQclear(keeps_failure ? result : kept);
            kept = keeps_failure ? kept : result;
            if (PQstatus(connection->link.server) != CONNECTION_OK)
                break;
        }
    if (is_synced)
        PQclear(link_next_result(&connection->link));
    PQexitPipelineMode(connection->link.server);
    return kept;
}

static gboolean settle(Connection *connection, GError **error)
{
    if (connection->queued == 0)
        return TRUE;
    g_autoptr(PGresult) result = drain(connection);
    return link_check(&connection->link, result, error);
}

static gboolean run_script(void *data, const char *sql, GError **error)
{
    Connection *connection = data;
    gboolean is_rollback = g_str_has_prefix(sql, "ROLLBACK");
    if (!settle(connection, is_rollback ? NULL : error) && !is_rollback)
        return FALSE;
    reconnect_if_lost(connection);
    gboolean is_commit = strcmp(sql, "COMMIT") == 0;
    if (is_commit && PQtransactionStatus(connection->link.server) == PQTRANS_INERROR)
        return fail(error, ERROR_UNAVAILABLE, "PostgreSQL: a statement in the transaction failed");

    g_autoptr(PGresult) result =
        link_finish(&connection->link, PQsendQuery(connection->link.server, sql));
    if (g_str_has_prefix(sql, "BEGIN"))
        connection->in_transaction = TRUE;
    else if (is_commit || strcmp(sql, "ROLLBACK") == 0)
        connection->in_transaction = FALSE;
    link_note_transaction(&connection->link, connection->in_transaction);
    return link_check(&connection->link, result, error);
}

static void add_parameter(Parameters *parameters, const SqlValue *value)
{
    int i = parameters->count++;
    g_assert(i < MAX_VALUES);
    char *number = parameters->numbers[i];
    parameters->contents[i] = value->data;
    parameters->lengths[i] = (int)value->integer;
    parameters->is_binary[i] = value->type == SQL_BYTES;
    switch (value->type) {
    case SQL_INTEGER:
        parameters->types[i] = TYPE_INT8;
        g_snprintf(number, G_ASCII_DTOSTR_BUF_SIZE, "%" G_GINT64_FORMAT, value->integer);
        parameters->contents[i] = number;
        break;
    case SQL_REAL:
        parameters->types[i] = TYPE_FLOAT8;
        parameters->contents[i] = g_ascii_dtostr(number, G_ASCII_DTOSTR_BUF_SIZE, value->real);
        break;
    case SQL_BYTES:
        parameters->types[i] = TYPE_BYTEA;
        break;
    default:
        parameters->types[i] = TYPE_TEXT;
    }
}

static const char *prepare(Connection *connection, const char *sql, const Parameters *parameters,
                           GError **error)
{
    g_autoptr(GString) key = g_string_new(sql);
    for (int i = 0; i < parameters->count; i++)
        g_string_append_c(key, (char)('A' + parameters->types[i] % 26));
    const char *known = g_hash_table_lookup(connection->statements, key->str);
    if (known)
        return known;

    if (!settle(connection, error))
        return NULL;
    g_autofree char *name = g_strdup_printf("s%u", g_hash_table_size(connection->statements));
    g_autoptr(PGresult) result =
        link_finish(&connection->link, PQsendPrepare(connection->link.server, name, sql,
                                                     parameters->count, parameters->types));
    if (!link_check(&connection->link, result, error))
        return NULL;
    g_hash_table_insert(connection->statements, g_strdup(key->str), name);
    return g_steal_pointer(&name);
}

static void copy_cell(const PGresult *result, int row, int column, SqlRows *rows)
{
    const char *content = PQgetvalue(result, row, column);
    if (PQgetisnull(result, row, column)) {
        sql_rows_add_cell(rows, NULL, 0);
    } else if (PQftype(result, column) == TYPE_BYTEA) {
        size_t length = 0;
        unsigned char *bytes = PQunescapeBytea((const unsigned char *)content, &length);
        sql_rows_add_cell(rows, bytes, length);
        PQfreemem(bytes);
    } else {
        sql_rows_add_cell(rows, content, (size_t)PQgetlength(result, row, column));
    }
}

static gboolean enqueue(Connection *connection, const char *sql, const SqlValue *values,
                        GError **error)
{
    Parameters parameters;
    parameters.count = 0;
    for (; values->type != SQL_END; values++)
        add_parameter(&parameters, values);
    const char *name = prepare(connection, sql, &parameters, error);
    if (!name)
        return FALSE;

    if (!PQenterPipelineMode(connection->link.server) ||
        !PQsendQueryPrepared(connection->link.server, name, parameters.count, parameters.contents,
                             parameters.lengths, parameters.is_binary, 0))
        return link_check(&connection->link, NULL, error);
    connection->queued++;
    return TRUE;
}

static gboolean send_statement(void *data, const char *sql, const SqlValue *values, GError **error)
{
    Connection *connection = data;
    return enqueue(connection, sql, values, error) &&
           (connection->queued < MAX_QUEUED || settle(connection, error));
}

static gboolean execute(void *data, const char *sql, const SqlValue *values, SqlRows *rows,
                        gint64 *changes, GError **error)
{
    Connection *connection = data;
    reconnect_if_lost(connection);
    if (!enqueue(connection, sql, values, error))
        return FALSE;
    g_autoptr(PGresult) result = drain(connection);
    if (!link_check(&connection->link, result, error))
        return FALSE;
    *changes = g_ascii_strtoll(PQcmdTuples(result), NULL, 10);
    if (rows)
        sql_rows_set_width(rows, PQnfields(result));
    for (int row = 0; rows && row < PQntuples(result); row++)
        for (int column = 0; column < PQnfields(result); column++)
            copy_cell(result, row, column, rows);
    return TRUE;
}

static const DialectWord words[] = {
    {"{key}", "TEXT COLLATE \"C\""},
    {"{bytes}", "BYTEA"},
    {"{serial}", "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY"},
    {"{row_key}", "BIGINT PRIMARY KEY"},
    {"{without_rowid}", ""},
    {0},
};

/* The lock's number spells "assay". A plan made while a table was small would be kept as one long
 * import grows it, so writers do without sequential scans. */
#define BEGIN_WRITE                                                                                \
    "BEGIN; SELECT pg_advisory_xact_lock(418548703609); SET LOCAL enable_seqscan = off;"

const Driver postgres_driver = {
    .name = "postgres",
    .begin_read = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
    .begin_write = BEGIN_WRITE,
    .begin_light_write = BEGIN_WRITE "SET LOCAL synchronous_commit = off",
    .count_migration_tables = "SELECT count(to_regclass('migrations'))",
    .words = words,
    .open = open_connection,
    .close = close_connection,
    .is_lost = is_lost,
    .adopt = adopt,
    .run_script = run_script,
    .execute = execute,
    .send = send_statement,
};
