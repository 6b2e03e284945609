#include "store/reviews/key_store.h"

#include "base/json_write.h"
#include "store/sql.h"

gboolean key_rotation_put(Store *store, const char *next_key_id, Instant at, const json_t *envelope,
                          GError **error)
{
    g_autofree char *text = json_write(envelope, JSON_STYLE_COMPACT);
    return sql_run(store, "INSERT INTO key_rotations VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                   SQL_VALUES(sql_text(next_key_id), sql_integer(at), sql_text(text)), error);
}

gboolean key_revocation_put(Store *store, const char *key_id, Instant at, const char *actor,
                            const char *reason, GError **error)
{
    return sql_run(
        store, "INSERT INTO key_revocations VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        SQL_VALUES(sql_text(key_id), sql_integer(at), sql_text(actor), sql_text(reason)), error);
}

json_t *key_rotations_list(Store *store, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store, "SELECT envelope FROM key_rotations ORDER BY at, next_key", NULL, error);
    g_autoptr(json_t) envelopes = rows ? json_array() : NULL;
    while (rows && sql_next(rows))
        if (json_array_append_new(envelopes, sql_get_json(rows, 0, error)) != 0)
            return NULL;
    return g_steal_pointer(&envelopes);
}

json_t *key_revocations_list(Store *store, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store, "SELECT id, at, reason FROM key_revocations ORDER BY id", NULL, error);
    json_t *revocations = rows ? json_object() : NULL;
    while (rows && sql_next(rows))
        member_set(revocations, sql_get_text(rows, 0),
                   json_pack("{s:o, s:o}", "revoked_at", json_instant(sql_get_integer(rows, 1)),
                             "reason", json_text(sql_get_text(rows, 2))));
    return revocations;
}
