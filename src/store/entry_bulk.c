#include "store/entry_bulk.h"

#include "store/driver.h"
#include "store/entry_query.h"

enum {
    STEP_ENTRIES = 5000,
    CACHE_KB_PER_ENTRY = 1,
    MAX_CACHE_KB = 300 * 1024,
};

static gboolean set_cache(Store *store, gint64 kilobytes, GError **error)
{
    g_autofree char *sql = g_strdup_printf("PRAGMA cache_size = -%" G_GINT64_FORMAT, kilobytes);
    return store->driver->run_script(store->connection, sql, error);
}

static gboolean drop_list_indexes(Store *store, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT 'DROP INDEX ' || name, replace(sql, 'CREATE INDEX', 'CREATE INDEX IF NOT EXISTS')"
        " FROM sqlite_master WHERE name IN ('entries_by_trust', 'entries_by_health',"
        " 'entries_by_name', 'entries_by_evidence', 'entries_by_group', 'entries_by_last_row',"
        " 'events_by_entry', 'events_by_kind', 'score_moves_by_change')",
        NULL, error);
    if (!rows)
        return FALSE;
    store->memory.dropped_indexes = g_string_new(NULL);
    while (sql_next(rows)) {
        g_string_append_printf(store->memory.dropped_indexes, "%s;", sql_get_text(rows, 1));
        if (!store->driver->run_script(store->connection, sql_get_text(rows, 0), error))
            return FALSE;
    }
    return TRUE;
}

gboolean entry_bulk_note_added(Store *store, GError **error)
{
    WriterMemory *memory = &store->memory;
    if (!store->is_writing || store_is_postgres(store) || ++memory->added % STEP_ENTRIES != 0)
        return TRUE;
    gint64 entries = 0;
    if (!entry_query_count(store, &(EntryQuery){.include_private = TRUE}, &entries, error) ||
        !set_cache(store, MIN(SQLITE_CACHE_KB + entries * CACHE_KB_PER_ENTRY, MAX_CACHE_KB), error))
        return FALSE;
    return memory->dropped_indexes || memory->added < entries / 4 ||
           drop_list_indexes(store, error);
}

gboolean entry_bulk_finish(Store *store, gboolean commits, GError **error)
{
    g_autoptr(GString) indexes = g_steal_pointer(&store->memory.dropped_indexes);
    if (store->memory.added < STEP_ENTRIES)
        return TRUE;
    /* First, since sorting for an index takes as much memory again as the cache may. */
    gboolean is_shrunk = set_cache(store, SQLITE_CACHE_KB, commits ? error : NULL);
    return !commits || (is_shrunk && (!indexes || store->driver->run_script(store->connection,
                                                                            indexes->str, error)));
}
