#include "store/projection.h"

#include "store/driver.h"

gboolean projections_update(Store *store, const Entry *entry, const Row *row, const json_t *events,
                            GError **error)
{
    for (const Projection *const *projection = projections; *projection; projection++)
        if (!(*projection)->update(store, entry, row, events, error))
            return FALSE;
    return TRUE;
}

gboolean projections_update_but_history(Store *store, const Entry *entry, const Row *row,
                                        const json_t *events, GError **error)
{
    for (const Projection *const *projection = projections; *projection; projection++)
        if (!(*projection)->tells_history &&
            !(*projection)->update(store, entry, row, events, error))
            return FALSE;
    return TRUE;
}

void projections_begin_replay(Store *store)
{
    store->memory.is_replaying = TRUE;
}

gboolean projections_end_replay(Store *store, const Entry *entry, GError **error)
{
    store->memory.is_replaying = FALSE;
    for (const Projection *const *projection = projections; *projection; projection++)
        if ((*projection)->end_replay && !(*projection)->end_replay(store, entry, error))
            return FALSE;
    return TRUE;
}

gboolean projections_forget(Store *store, const Entry *entry, const GPtrArray *removed,
                            const Row *summary, GError **error)
{
    for (const Projection *const *projection = projections; *projection; projection++)
        if ((*projection)->forget && !(*projection)->forget(store, entry, removed, summary, error))
            return FALSE;
    return TRUE;
}

gboolean projections_clear(Store *store, const char *entry_id, GError **error)
{
    store->memory.last_point.first_row = 0;
    for (const Projection *const *projection = projections; *projection; projection++)
        for (const char *const *table = (*projection)->tables; *table; table++) {
            g_autofree char *sql =
                g_strdup_printf("DELETE FROM %s%s", *table, entry_id ? " WHERE entry = $1" : "");
            if (!sql_run(store, sql, SQL_VALUES(sql_text(entry_id)), error))
                return FALSE;
        }
    return TRUE;
}
