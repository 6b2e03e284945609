#include "store/webhook_store.h"

#include "base/json_write.h"
#include "store/sql.h"

gboolean webhook_put(Store *store, const char *url, const char *secret, const json_t *filter,
                     const char *sent, gint64 *id, GError **error)
{
    g_autofree char *text = json_write(filter, JSON_STYLE_COMPACT);
    return sql_fetch_integer(
        store,
        "INSERT INTO webhooks (url, secret, filter, sent) VALUES ($1, $2, $3, $4) RETURNING id",
        SQL_VALUES(sql_text(url), sql_text(secret), sql_text(text), sql_text(sent)), id, error);
}

json_t *webhooks_list(Store *store, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store, "SELECT id, url, secret, sent, filter FROM webhooks ORDER BY id", NULL, error);
    if (!rows)
        return NULL;
    g_autoptr(json_t) webhooks = json_array();
    while (sql_next(rows)) {
        g_autoptr(json_t) filter = sql_get_json(rows, 4, error);
        if (!filter)
            return NULL;
        json_t *webhook = json_pack(
            "{s:I, s:s, s:s, s:s}", "id", (json_int_t)sql_get_integer(rows, 0), "url",
            sql_get_text(rows, 1), "secret", sql_get_text(rows, 2), "sent", sql_get_text(rows, 3));
        json_object_update(webhook, filter);
        json_array_append_new(webhooks, webhook);
    }
    return g_steal_pointer(&webhooks);
}

gboolean webhook_mark_sent(Store *store, gint64 id, const char *sent, GError **error)
{
    return sql_run(store, "UPDATE webhooks SET sent = $2 WHERE id = $1",
                   SQL_VALUES(sql_integer(id), sql_text(sent)), error);
}

gboolean webhook_remove(Store *store, gint64 id, GError **error)
{
    return sql_run(store, "DELETE FROM webhooks WHERE id = $1", SQL_VALUES(sql_integer(id)),
                   error) &&
           (sql_changes(store) > 0 ||
            fail(error, ERROR_NOT_FOUND, "there is no webhook %" G_GINT64_FORMAT, id));
}
