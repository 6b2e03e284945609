#include "store/advisory_store.h"

#include "base/json_write.h"
#include "store/sql.h"

gboolean advisory_store_forget(Store *store, const char *id, GError **error)
{
    return sql_send(store, "DELETE FROM advisories WHERE id = $1", SQL_VALUES(sql_text(id)), error);
}

gboolean advisory_store_add(Store *store, const Package *package, const Advisory *advisory,
                            GError **error)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (gpointer)advisory);
    g_autoptr(json_t) list = advisories_stored_json(alone);
    g_autofree char *text = json_write(list, JSON_STYLE_COMPACT),
                    *purl = package_purl_without_version(package);
    return sql_send(store,
                    "INSERT INTO advisories (package, id, advisory) VALUES ($1, $2, $3)"
                    " ON CONFLICT (package, id) DO UPDATE SET advisory = excluded.advisory",
                    SQL_VALUES(sql_text(purl), sql_text(advisory->id), sql_text(text)), error);
}

gboolean advisory_store_mark_dump(Store *store, PackageEcosystem ecosystem, Instant now,
                                  GError **error)
{
    return sql_run(store,
                   "INSERT INTO advisory_dumps (ecosystem, imported_at) VALUES ($1, $2)"
                   " ON CONFLICT (ecosystem) DO UPDATE SET imported_at = excluded.imported_at",
                   SQL_VALUES(sql_text(package_ecosystem_name(ecosystem)), sql_integer(now)),
                   error);
}

gboolean advisory_store_find(Store *store, const Package *package, Instant now,
                             GPtrArray *advisories, gboolean *is_whole, GError **error)
{
    gint64 imported_at = 0;
    if (!sql_fetch_integer(store, "SELECT imported_at FROM advisory_dumps WHERE ecosystem = $1",
                           SQL_VALUES(sql_text(package_ecosystem_name(package->ecosystem))),
                           &imported_at, error))
        return FALSE;
    *is_whole = imported_at > 0 && now - imported_at <= ADVISORY_DUMP_DAYS * DAY_SECONDS;
    if (imported_at == 0)
        return TRUE;
    g_autofree char *purl = package_purl_without_version(package);
    g_autoptr(SqlRows) rows =
        sql_query(store, "SELECT id, advisory FROM advisories WHERE package = $1 ORDER BY id",
                  SQL_VALUES(sql_text(purl)), error);
    while (rows && sql_next(rows)) {
        g_autoptr(json_t) list = sql_get_json(rows, 1, error);
        if (!list)
            return FALSE;
        if (!advisories_find(advisories, sql_get_text(rows, 0)))
            g_ptr_array_extend_and_steal(advisories, advisories_from_json(list));
    }
    return rows != NULL;
}
