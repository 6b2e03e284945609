#include "store/damage.h"

#include "base/json_write.h"
#include "base/text.h"
#include "store/backup/tables.h"
#include "store/company/use_store.h"
#include "store/derived.h"
#include "store/driver.h"
#include "store/migrate.h"
#include "store/publication_store.h"
#include "store/row_counts.h"

#include <string.h>

#define USE_TABLES "use_reports use_things use_names use_places use_counts"

/* Work fills these again. Those in one group make sense only together. */
static const char *const working_groups[] = {"jobs job_counts job_marks",
                                             "job_totals",
                                             "budgets",
                                             "source_memos",
                                             "nonces",
                                             "submission_quotas",
                                             "operator_sessions",
                                             "registry_syncs",
                                             "mention_reads",
                                             USE_TABLES};

GQuark store_damage_quark(void)
{
    return g_quark_from_static_string("assay-store-damage");
}

static gboolean run_script(Store *store, const char *sql, GError **error)
{
    return store->driver->run_script(store->connection, sql, error);
}

/* Of one table and its indexes, or with NULL of all. */
static gboolean check_sqlite(Store *store, const char *table, GError **error)
{
    g_autofree char *sql = table ? g_strdup_printf("PRAGMA integrity_check('%s')", table)
                                 : g_strdup("PRAGMA integrity_check(1)");
    g_autofree char *verdict = NULL;
    if (!sql_fetch_text(store, sql, NULL, &verdict, error))
        return FALSE;
    if (text_equal(verdict, "ok"))
        return TRUE;
    const char *last_line = verdict ? strrchr(verdict, '\n') : NULL;
    g_set_error(error, STORE_DAMAGE, 0, "the database is damaged (%s); " DAMAGE_ADVICE,
                last_line ? last_line + 1 : verdict);
    return FALSE;
}

/* For each index: its table, and two statements that count the rows it should and does lead to. */
#define POSTGRES_INDEX_WALKS                                                                       \
    "SELECT t.relname, format('SELECT count(*) FROM %I WHERE %s', t.relname, w.condition),"        \
    " CASE WHEN a.amname = 'gin'"                                                                  \
    " THEN format('SELECT count(*) FROM %I WHERE %s @@ %L', t.relname, w.columns, '!_')"           \
    " ELSE format('SELECT count(*) FROM (SELECT 1 FROM %I WHERE %s ORDER BY %s OFFSET 0) s',"      \
    " t.relname, w.condition, w.columns) END"                                                      \
    " FROM pg_index x JOIN pg_class t ON t.oid = x.indrelid"                                       \
    " JOIN pg_class i ON i.oid = x.indexrelid JOIN pg_am a ON a.oid = i.relam,"                    \
    " LATERAL (SELECT coalesce(pg_get_expr(x.indpred, x.indrelid), 'true') AS condition,"          \
    " string_agg(pg_get_indexdef(x.indexrelid, n, true), ', ' ORDER BY n) AS columns"              \
    " FROM generate_series(1, x.indnkeyatts) n) w"                                                 \
    " WHERE t.relnamespace = current_schema()::regnamespace"                                       \
    " AND t.relname IN (SELECT json_array_elements_text($1::json))"

#define BY_TABLE                                                                                   \
    "SET LOCAL enable_seqscan = on; SET LOCAL enable_indexscan = off;"                             \
    " SET LOCAL enable_bitmapscan = off"
#define BY_INDEX                                                                                   \
    "SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off;"                                 \
    " SET LOCAL enable_indexscan = on; SET LOCAL enable_bitmapscan = on"

/* The schema may hold other programs' tables too. The caller unrefs. */
static json_t *own_tables(GError **error)
{
    g_autoptr(json_t) migrations = migration_names();
    g_autoptr(json_t) tables = tables_of_format(migrations, error);
    json_t *names = tables ? json_pack("[s]", WORDS_TABLE) : NULL;
    for (size_t i = 0; i < json_array_size(tables); i++)
        json_array_append(names, member_get(json_array_get(tables, i), "name"));
    return names;
}

/* PostgreSQL has no check of its own without an extension. */
static gboolean check_postgres(Store *store, const char *table, GError **error)
{
    g_autoptr(json_t) names = table ? json_pack("[s]", table) : own_tables(error);
    g_autofree char *list = names ? json_write(names, JSON_STYLE_COMPACT) : NULL;
    g_autoptr(Transaction) moment = list ? store_begin_read(store, error) : NULL;
    g_autoptr(SqlRows) walks =
        moment ? sql_query(store, POSTGRES_INDEX_WALKS, SQL_VALUES(sql_text(list)), error) : NULL;
    while (walks && sql_next(walks)) {
        gint64 held = 0, indexed = 0;
        if (!run_script(store, BY_TABLE, error) ||
            !sql_fetch_integer(store, sql_get_text(walks, 1), NULL, &held, error) ||
            !run_script(store, BY_INDEX, error) ||
            !sql_fetch_integer(store, sql_get_text(walks, 2), NULL, &indexed, error))
            return FALSE;
        if (held != indexed) {
            g_set_error(error, STORE_DAMAGE, 0,
                        "the table %s and one of its indexes disagree; " DAMAGE_ADVICE,
                        sql_get_text(walks, 0));
            return FALSE;
        }
    }
    return walks != NULL;
}

static gboolean check_table(Store *store, const char *table, GError **error)
{
    return (store_is_postgres(store) ? check_postgres : check_sqlite)(store, table, error) &&
           ((table && !text_equal(table, "use_counts")) || use_store_check(store, error));
}

gboolean store_check_pages(Store *store, GError **error)
{
    return check_table(store, NULL, error) && row_counts_check(store, error);
}

gboolean store_check_record_numbers(Store *store, GError **error)
{
    if (!store_is_postgres(store))
        return TRUE;
    /* A damaged index, which the rebuild is about to repair, may keep any of these from being
     * read. "+ 0" keeps the planner from consulting one. */
    Horizon horizon = {0};
    gint64 last_folded = 0, missing = 0;
    g_autoptr(GError) unread = NULL;
    if (!horizon_get(store, &horizon, &unread))
        return TRUE;
    if (!sql_fetch_integer(store, "SELECT max(last_row) FROM entries", NULL, &last_folded, &unread))
        last_folded = 0;
    g_autoptr(Transaction) moment = store_begin_read(store, error);
    if (!moment || !run_script(store, BY_TABLE, error))
        return FALSE;
    g_clear_error(&unread);
    if (!sql_fetch_integer(store,
                           "SELECT greatest(max(number), $1, $2) - $1 - count(*) FROM record WHERE "
                           "number + 0 > $1",
                           SQL_VALUES(sql_integer(horizon.position), sql_integer(last_folded)),
                           &missing, &unread))
        return TRUE;
    return missing == 0 ||
           fail(error, ERROR_UNAVAILABLE, "%s rows are missing from the record; restore a backup",
                text_count(missing).text);
}

json_t *store_tables_to_renew(Store *store)
{
    json_t *tables = derived_tables();
    for (size_t i = 0; i < G_N_ELEMENTS(working_groups); i++) {
        g_auto(GStrv) group = g_strsplit(working_groups[i], " ", -1);
        g_autoptr(GError) fault = NULL;
        for (char **table = group; *table && check_table(store, *table, &fault); table++)
            ;
        for (char **table = group; *table && error_is_damage(fault); table++)
            json_array_append_new(tables, json_text(*table));
    }
    return tables;
}

static gboolean renew_postgres(Store *store, const json_t *tables, GError **error)
{
    g_autoptr(json_t) all = own_tables(error);
    if (!all)
        return FALSE;
    g_autofree char *emptied = json_list_join(tables, ", ");
    g_autofree char *indexed = json_list_join(all, "; REINDEX TABLE ");
    g_autofree char *script = g_strdup_printf("TRUNCATE %s; REINDEX TABLE %s", emptied, indexed);
    return run_script(store, script, error) && row_counts_complete(store, error);
}

#define OF_LISTED " FROM sqlite_master WHERE tbl_name IN (SELECT value FROM json_each($1))"

/* SQLite reads a table in order to drop it, so its schema is made to forget it. */
static gboolean renew_sqlite_tables(Store *store, const json_t *tables, GError **error)
{
    g_autofree char *list = json_write(tables, JSON_STYLE_COMPACT);
    const SqlValue *values = SQL_VALUES(sql_text(list));
    g_autofree char *script = NULL;
    return sql_fetch_text(store,
                          "SELECT group_concat(sql, ';') FROM (SELECT sql" OF_LISTED
                          " ORDER BY type <> 'table')",
                          values, &script, error) &&
           run_script(store, "PRAGMA writable_schema = ON", error) &&
           sql_run(store, "DELETE" OF_LISTED " OR tbl_name GLOB '" WORDS_TABLE "_*'", values,
                   error) &&
           run_script(store, "PRAGMA writable_schema = RESET", error) &&
           run_script(store, script, error);
}

/* REINDEX reads the old index too, and a primary key's cannot be dropped. So each is first given
 * the empty tree of a table that is made for the purpose. */
static gboolean renew_sqlite_indexes(Store *store, GError **error)
{
    g_autoptr(SqlRows) indexes =
        sql_query(store, "SELECT name FROM sqlite_master WHERE type = 'index'", NULL, error);
    while (indexes && sql_next(indexes))
        if (!run_script(
                store,
                "CREATE TABLE spare (k PRIMARY KEY) WITHOUT ROWID; PRAGMA writable_schema = ON",
                error) ||
            !sql_run(store,
                     "UPDATE sqlite_master SET rootpage = (SELECT rootpage FROM sqlite_master"
                     " WHERE name = 'spare') WHERE name = $1",
                     SQL_VALUES(sql_text(sql_get_text(indexes, 0))), error) ||
            !run_script(
                store,
                "DELETE FROM sqlite_master WHERE name = 'spare'; PRAGMA writable_schema = RESET",
                error))
            return FALSE;
    return indexes && run_script(store, "REINDEX", error);
}

gboolean store_renew_pages(Store *store, const json_t *tables, GError **error)
{
    if (store_is_postgres(store))
        return renew_postgres(store, tables, error);
    return renew_sqlite_tables(store, tables, error) && renew_sqlite_indexes(store, error);
}

gboolean store_reclaim_pages(Store *store, GError **error)
{
    return store_is_postgres(store) || run_script(store, "VACUUM", error);
}
