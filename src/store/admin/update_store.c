#include "store/admin/update_store.h"

#include "base/json_write.h"
#include "store/admin/select.h"

#define SELECT_UPDATES "SELECT number, entry, submitted_at, changes FROM held_updates"
#define OF_PUBLIC_ENTRY "EXISTS (SELECT 1 FROM entries e WHERE e.id = entry AND e.is_public = 1)"

static const Column columns[] = {
    {"number", COLUMN_INTEGER}, {"id"}, {"submitted_at", COLUMN_TIME},
    {"changes", COLUMN_JSON},   {0},
};

gboolean update_store_put(Store *store, const char *entry_id, const json_t *changes, Instant now,
                          GError **error)
{
    g_autofree char *text = json_write(changes, JSON_STYLE_COMPACT);
    return sql_run(store, "DELETE FROM held_updates WHERE entry = $1",
                   SQL_VALUES(sql_text(entry_id)), error) &&
           (json_object_size(changes) == 0 ||
            sql_run(store,
                    "INSERT INTO held_updates (entry, submitted_at, changes) VALUES ($1, $2, $3)",
                    SQL_VALUES(sql_text(entry_id), sql_integer(now), sql_text(text)), error));
}

gboolean update_store_get(Store *store, gint64 number, json_t **update, GError **error)
{
    return select_object(store, SELECT_UPDATES " WHERE number = $1",
                         SQL_VALUES(sql_integer(number)), columns, update, error);
}

gboolean update_store_of_entry(Store *store, const char *entry_id, json_t **update, GError **error)
{
    return select_object(store, SELECT_UPDATES " WHERE entry = $1", SQL_VALUES(sql_text(entry_id)),
                         columns, update, error);
}

json_t *update_store_page(Store *store, gint64 after, int limit, GError **error)
{
    return select_objects(
        store, SELECT_UPDATES " WHERE number > $1 AND " OF_PUBLIC_ENTRY " ORDER BY number LIMIT $2",
        SQL_VALUES(sql_integer(after), sql_integer(limit)), columns, error);
}

gboolean update_store_count(Store *store, gint64 *count, GError **error)
{
    return sql_fetch_integer(store, "SELECT count(*) FROM held_updates WHERE " OF_PUBLIC_ENTRY,
                             NULL, count, error);
}

gboolean update_store_put_refusal(Store *store, const char *entry_id, const char *reason,
                                  Instant now, GError **error)
{
    return sql_run(store, "DELETE FROM declined_updates WHERE entry = $1",
                   SQL_VALUES(sql_text(entry_id)), error) &&
           (!reason ||
            sql_run(store,
                    "INSERT INTO declined_updates (entry, declined_at, reason) VALUES ($1, $2, $3)",
                    SQL_VALUES(sql_text(entry_id), sql_integer(now), sql_text(reason)), error));
}

gboolean update_store_get_refusal(Store *store, const char *entry_id, json_t **refusal,
                                  GError **error)
{
    static const Column told[] = {{"declined_at", COLUMN_TIME}, {"reason"}, {0}};
    return select_object(store, "SELECT declined_at, reason FROM declined_updates WHERE entry = $1",
                         SQL_VALUES(sql_text(entry_id)), told, refusal, error);
}
