#include "store/admin/token_store.h"

#include "store/admin/select.h"

#define SELECT_TOKENS                                                                              \
    "SELECT t.number, t.operator, t.kind, t.created_at, t.expires_at, t.revoked_at,"               \
    " (SELECT at FROM operator_log WHERE token = t.number ORDER BY number DESC LIMIT 1)"           \
    " FROM operator_tokens t"

static const Column columns[] = {
    {"number", COLUMN_INTEGER},
    {"operator"},
    {"kind"},
    {"created_at", COLUMN_TIME},
    {"expires_at", COLUMN_TIME},
    {"revoked_at", COLUMN_TIME},
    {"last_action_at", COLUMN_TIME},
    {0},
};

gboolean token_store_add(Store *store, const NewToken *token, GError **error)
{
    Instant expiry = token->expires_at == INSTANT_UNKNOWN ? 0 : token->expires_at;
    return sql_run(store,
                   "INSERT INTO operator_tokens (digest, operator, kind, created_at, expires_at)"
                   " VALUES ($1, $2, $3, $4, NULLIF($5, 0))",
                   SQL_VALUES(sql_text(token->digest.hex), sql_text(token->operator_name),
                              sql_text(token->kind), sql_integer(token->created_at),
                              sql_integer(expiry)),
                   error);
}

gboolean token_store_find(Store *store, const Digest *digest, json_t **token, GError **error)
{
    return select_object(store, SELECT_TOKENS " WHERE t.digest = $1",
                         SQL_VALUES(sql_text(digest->hex)), columns, token, error);
}

json_t *token_store_list(Store *store, GError **error)
{
    return select_objects(store, SELECT_TOKENS " ORDER BY t.number", NULL, columns, error);
}

gboolean token_store_revoke(Store *store, gint64 number, Instant now, GError **error)
{
    return sql_run(store, "UPDATE operator_tokens SET revoked_at = $2 WHERE number = $1",
                   SQL_VALUES(sql_integer(number), sql_integer(now)), error);
}

gboolean session_store_add(Store *store, const Digest *digest, gint64 token, Instant now,
                           Instant expires_at, GError **error)
{
    return sql_run(store, "DELETE FROM operator_sessions WHERE expires_at <= $1",
                   SQL_VALUES(sql_integer(now)), error) &&
           sql_run(store, "INSERT INTO operator_sessions VALUES ($1, $2, $3)",
                   SQL_VALUES(sql_text(digest->hex), sql_integer(token), sql_integer(expires_at)),
                   error);
}

gboolean session_store_token(Store *store, const Digest *digest, Instant now, json_t **token,
                             GError **error)
{
    return select_object(store,
                         SELECT_TOKENS " JOIN operator_sessions s ON s.token = t.number"
                                       " WHERE s.digest = $1 AND s.expires_at > $2",
                         SQL_VALUES(sql_text(digest->hex), sql_integer(now)), columns, token,
                         error);
}

gboolean session_store_remove(Store *store, const Digest *digest, GError **error)
{
    return sql_run(store, "DELETE FROM operator_sessions WHERE digest = $1",
                   SQL_VALUES(sql_text(digest->hex)), error);
}
