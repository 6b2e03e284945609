#include "store/publication_store.h"

#include "store/sql.h"

gboolean publication_get(Store *store, gint64 number, json_t **publication, GError **error)
{
    *publication = NULL;
    g_autoptr(SqlRows) rows = sql_query(store,
                                        "SELECT number, manifest, signature FROM publications "
                                        "WHERE number <= $1 ORDER BY number DESC LIMIT 1",
                                        SQL_VALUES(sql_integer(number)), error);
    if (!rows || !sql_next(rows) ||
        (number != PUBLICATION_LATEST && number != sql_get_integer(rows, 0)))
        return rows != NULL;

    json_t *manifest = sql_get_json(rows, 1, error);
    if (manifest)
        *publication =
            json_pack("{s:I, s:s, s:s, s:o}", "number", (json_int_t)sql_get_integer(rows, 0),
                      "digest", digest_text(sql_get_text(rows, 1)).hex, "signature",
                      sql_get_text(rows, 2), "manifest", manifest);
    return manifest != NULL;
}

gboolean publication_put(Store *store, gint64 number, const char *manifest, const char *signature,
                         GError **error)
{
    return sql_run(store,
                   "INSERT INTO publications (number, manifest, signature) VALUES ($1, $2, $3)",
                   SQL_VALUES(sql_integer(number), sql_text(manifest), sql_text(signature)), error);
}

Horizon horizon_in(const json_t *manifest)
{
    const json_t *retained = member_get(manifest, "retained");
    Horizon horizon = {member_integer(retained, "entries_from", 0),
                       member_integer(retained, "record_from", 0),
                       member_integer(retained, "position", 0)};
    if (member_text(retained, "rows_digest"))
        g_strlcpy(horizon.rows_digest.hex, member_text(retained, "rows_digest"),
                  sizeof horizon.rows_digest.hex);
    return horizon;
}

json_t *horizon_to_json(const Horizon *horizon)
{
    return json_pack("{s:I, s:I, s:I, s:s?}", "entries_from", (json_int_t)horizon->entries_from,
                     "record_from", (json_int_t)horizon->record_from, "position",
                     (json_int_t)horizon->position, "rows_digest",
                     horizon->record_from > 0 ? horizon->rows_digest.hex : NULL);
}

gboolean horizons_equal(const Horizon *a, const Horizon *b)
{
    return a->entries_from == b->entries_from && a->record_from == b->record_from;
}

gboolean horizon_get(Store *store, Horizon *horizon, GError **error)
{
    g_autoptr(json_t) latest = NULL;
    gboolean found = publication_get(store, PUBLICATION_LATEST, &latest, error);
    *horizon = horizon_in(member_get(latest, "manifest"));
    return found;
}

gboolean publication_check_kept(Store *store, gint64 number, GError **error)
{
    Horizon horizon;
    return horizon_get(store, &horizon, error) &&
           (number >= horizon.entries_from ||
            fail(error, ERROR_NOT_FOUND,
                 "the entries of publication %" G_GINT64_FORMAT
                 " are no longer kept; those from %" G_GINT64_FORMAT " on are",
                 number, horizon.entries_from));
}

gboolean public_key_remember(Store *store, const SigningKey *key, Instant now, GError **error)
{
    Digest id = signing_key_id(key);
    gint64 is_known = FALSE;
    if (!sql_fetch_integer(store, "SELECT 1 FROM signing_keys WHERE id = $1",
                           SQL_VALUES(sql_text(id.hex)), &is_known, error))
        return FALSE;
    g_autofree char *pem = signing_key_public_pem(key);
    return is_known ||
           sql_run(store,
                   "INSERT INTO signing_keys (id, public_key, first_used_at) VALUES ($1, $2, $3)"
                   " ON CONFLICT DO NOTHING",
                   SQL_VALUES(sql_text(id.hex), sql_text(pem), sql_integer(now)), error);
}

json_t *public_keys_list(Store *store, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store, "SELECT id, public_key, first_used_at FROM signing_keys ORDER BY first_used_at, id",
        NULL, error);
    if (!rows)
        return NULL;
    json_t *keys = json_array();
    while (sql_next(rows))
        json_array_append_new(keys,
                              json_pack("{s:s, s:s, s:s, s:o}", "id", sql_get_text(rows, 0),
                                        "algorithm", "Ed25519", "public_key", sql_get_text(rows, 1),
                                        "first_used_at", json_instant(sql_get_integer(rows, 2))));
    return keys;
}
