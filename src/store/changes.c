#include "store/changes.h"

#include "store/driver.h"
#include "store/jobs/job_marks.h"

#include <string.h>

#define MARK_REBUILT "rebuilt_ms"
#define MARK_NAMINGS "namings"

/* One statement, since a request waits for it after every commit. */
gboolean changes_place(Store *store, StorePlace *place, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store,
                  "SELECT (SELECT max(last_row) FROM entries),"
                  " (SELECT value FROM job_marks WHERE name = '" MARK_NAMINGS "'),"
                  " (SELECT value FROM job_marks WHERE name = '" MARK_REBUILT "'),"
                  " s.name, s.value FROM (SELECT 1) one LEFT JOIN shared_values s ON TRUE"
                  " ORDER BY s.name",
                  NULL, error);
    if (!rows)
        return FALSE;
    g_autoptr(GString) shared = g_string_new(NULL);
    while (sql_next(rows)) {
        *place = (StorePlace){sql_get_integer(rows, 0), sql_get_integer(rows, 1)};
        for (int column = 2; column < 5; column++)
            g_string_append_c(g_string_append(shared, sql_is_null(rows, column)
                                                          ? ""
                                                          : sql_get_text(rows, column)),
                              '\0');
    }
    place->shared = digest_bytes(shared->str, shared->len);
    return TRUE;
}

gboolean changes_note_rebuild(Store *store, gint64 now_ms, GError **error)
{
    return job_mark_set(store, MARK_REBUILT, now_ms, error);
}

gboolean changes_note_naming(Store *store, GError **error)
{
    if (store->memory.has_noted_naming)
        return TRUE;
    store->memory.has_noted_naming = store->is_writing;
    return job_mark_raise(store, MARK_NAMINGS, error);
}

ShortText changes_own_name(gint64 first_row)
{
    ShortText name = {"#"};
    for (size_t i = 1; first_row > 0; first_row /= 64)
        name.text[i++] = (char)('0' + first_row % 64);
    return name;
}

static gboolean each_id_and_key(Store *store, gint64 row, gint64 most, NameVisitor visit,
                                gpointer data, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT e.id, k.key FROM"
        " (SELECT id, first_row FROM entries WHERE last_row > $1 ORDER BY last_row LIMIT $2) e"
        " LEFT JOIN entry_keys k ON k.first_row = e.first_row",
        SQL_VALUES(sql_integer(row), sql_integer(most)), error);
    for (const char *id = NULL; rows && sql_next(rows); id = sql_get_text(rows, 0)) {
        if (g_strcmp0(id, sql_get_text(rows, 0)) != 0)
            visit(sql_get_text(rows, 0), data);
        if (!sql_is_null(rows, 1))
            visit(sql_get_text(rows, 1), data);
    }
    return rows != NULL;
}

gboolean changes_each_name(Store *store, const StorePlace *from, const StorePlace *to, gint64 most,
                           NameVisitor visit, gpointer data, gboolean *are_too_many, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store, "SELECT first_row FROM entries WHERE last_row > $1 ORDER BY last_row LIMIT $2",
        SQL_VALUES(sql_integer(from->last_row), sql_integer(most + 1)), error);
    if (!rows || (*are_too_many = sql_row_count(rows) > most))
        return rows != NULL;
    while (sql_next(rows))
        visit(changes_own_name(sql_get_integer(rows, 0)).text, data);
    /* That read one index. This reads pages of every entry, for twenty times as long. */
    return from->namings == to->namings ||
           each_id_and_key(store, from->last_row, most, visit, data, error);
}

char *changes_snapshot(Store *store, GError **error)
{
    char *snapshot = NULL;
    const char *sql =
        store_is_postgres(store) ? "SELECT pg_current_snapshot()" : "PRAGMA data_version";
    return sql_fetch_text(store, sql, NULL, &snapshot, error) ? snapshot : NULL;
}

CommitCounter *changes_counter(Store *store)
{
    /* The name that SQLite gives is the same by whichever link the file was opened. */
    g_autofree char *path = NULL;
    return !store_is_postgres(store) &&
                   sql_fetch_text(store,
                                  "SELECT file FROM pragma_database_list WHERE name = 'main'", NULL,
                                  &path, NULL) &&
                   path
               ? commit_counter_open(path)
               : NULL;
}
