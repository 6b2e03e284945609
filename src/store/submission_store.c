#include "store/submission_store.h"

#include "store/sql.h"

void nonce_free(Nonce *nonce)
{
    g_free(nonce->domain);
    g_free(nonce);
}

gboolean nonce_store_add(Store *store, const char *text, const Nonce *nonce, GError **error)
{
    return sql_run(store,
                   "INSERT INTO nonces (nonce, domain, token_digest, expires_at, is_used)"
                   " VALUES ($1, $2, $3, $4, 0)",
                   SQL_VALUES(sql_text(text), sql_text(nonce->domain),
                              sql_text(nonce->token_digest.hex), sql_integer(nonce->expires_at)),
                   error);
}

gboolean nonce_store_get(Store *store, const char *text, Nonce **nonce, GError **error)
{
    *nonce = NULL;
    g_autoptr(SqlRows) rows = sql_query(
        store, "SELECT domain, token_digest, expires_at, is_used FROM nonces WHERE nonce = $1",
        SQL_VALUES(sql_text(text)), error);
    if (!rows || !sql_next(rows))
        return rows != NULL;

    Nonce *found = *nonce = g_new(Nonce, 1);
    found->domain = g_strdup(sql_get_text(rows, 0));
    g_strlcpy(found->token_digest.hex, sql_get_text(rows, 1), sizeof found->token_digest.hex);
    found->expires_at = sql_get_integer(rows, 2);
    found->is_used = sql_get_integer(rows, 3) != 0;
    return TRUE;
}

gboolean nonce_store_use(Store *store, const char *text, GError **error)
{
    return sql_run(store, "UPDATE nonces SET is_used = 1 WHERE nonce = $1",
                   SQL_VALUES(sql_text(text)), error);
}

gboolean nonce_store_forget(Store *store, Instant expired_before, GError **error)
{
    return sql_run(store, "DELETE FROM nonces WHERE expires_at < $1",
                   SQL_VALUES(sql_integer(expired_before)), error);
}

/* A window that ends after this was opened by a clock that ran ahead. */
static Instant latest_reset(RequestLimit quota, Instant now)
{
    return now + quota.seconds + HOUR_SECONDS;
}

gboolean quota_store_wait(Store *store, const char *subject, RequestLimit quota, Instant now,
                          gint64 *wait_seconds, GError **error)
{
    Instant spent_until = now;
    gboolean is_read = sql_fetch_integer(store,
                                         "SELECT resets_at FROM submission_quotas WHERE subject = "
                                         "$1 AND spent >= $2 AND resets_at <= $3",
                                         SQL_VALUES(sql_text(subject), sql_integer(quota.limit),
                                                    sql_integer(latest_reset(quota, now))),
                                         &spent_until, error);
    *wait_seconds = MAX(spent_until - now, 0);
    return is_read;
}

gboolean quota_store_spend(Store *store, const char *subject, RequestLimit quota, Instant now,
                           gint64 *wait_seconds, GError **error)
{
    if (!sql_run(
            store,
            "DELETE FROM submission_quotas WHERE resets_at <= $1 OR (subject = $2 AND resets_at > "
            "$3)",
            SQL_VALUES(sql_integer(now), sql_text(subject), sql_integer(latest_reset(quota, now))),
            error) ||
        !quota_store_wait(store, subject, quota, now, wait_seconds, error))
        return FALSE;
    return *wait_seconds > 0 ||
           sql_run(store,
                   "INSERT INTO submission_quotas (subject, resets_at, spent) VALUES ($1, $2, 1)"
                   " ON CONFLICT (subject) DO UPDATE SET spent = submission_quotas.spent + 1",
                   SQL_VALUES(sql_text(subject), sql_integer(now + quota.seconds)), error);
}

#define NAMES_PAGE                                                                                 \
    " FROM entries WHERE first_row > $1 AND is_public = 1 ORDER BY first_row LIMIT 5000"

GStrv public_ids_by_name(Store *store, gboolean (*is_wanted)(const char *data, const char *name),
                         const char *data, guint limit, GError **error)
{
    const char *sql =
        store_is_postgres(store)
            ? "SELECT first_row, id, COALESCE(data::json->'claims'->>'name', id)" NAMES_PAGE
            : "SELECT first_row, id, COALESCE(json_extract(data, '$.claims.name'), id)" NAMES_PAGE;
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    for (gint64 after = -1, last = 0; last > after && limit > 0;) {
        after = last;
        g_autoptr(SqlRows) rows = sql_query(store, sql, SQL_VALUES(sql_integer(after)), error);
        if (!rows)
            return NULL;
        while (limit > 0 && sql_next(rows)) {
            last = sql_get_integer(rows, 0);
            if (is_wanted(data, sql_get_text(rows, 2))) {
                g_strv_builder_add(ids, sql_get_text(rows, 1));
                limit--;
            }
        }
    }
    return g_strv_builder_end(ids);
}
