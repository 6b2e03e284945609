#include "store/usage_store.h"

#include "base/text.h"
#include "store/sql.h"

#include <string.h>

static gboolean forget_before(Store *store, gint64 day, GError **error)
{
    return sql_run(store, "DELETE FROM usage_salts WHERE day < $1", SQL_VALUES(sql_integer(day)),
                   error) &&
           sql_run(store, "DELETE FROM usage_visits WHERE day < $1", SQL_VALUES(sql_integer(day)),
                   error);
}

char *usage_store_salt(Store *store, gint64 day, const char *fresh, GError **error)
{
    char *salt = NULL;
    if (!sql_fetch_text(store, "SELECT salt FROM usage_salts WHERE day = $1",
                        SQL_VALUES(sql_integer(day)), &salt, error))
        return NULL;
    if (salt)
        return salt;
    return forget_before(store, day, error) &&
                   sql_run(store, "INSERT INTO usage_salts (day, salt) VALUES ($1, $2)",
                           SQL_VALUES(sql_integer(day), sql_text(fresh)), error)
               ? g_strdup(fresh)
               : NULL;
}

gboolean usage_store_count(Store *store, const SkillVisit *visit, int most, gboolean *counted,
                           GError **error)
{
    *counted = FALSE;
    gint64 so_far = 0;
    if (!sql_fetch_integer(
            store, "SELECT COUNT(*) FROM usage_visits WHERE day = $1 AND visitor = $2",
            SQL_VALUES(sql_integer(visit->day), sql_integer(visit->visitor)), &so_far, error))
        return FALSE;
    if (so_far >= most)
        return TRUE;
    if (!sql_run(store,
                 "INSERT INTO usage_visits (day, visitor, entry, action) VALUES ($1, $2, $3, $4)"
                 " ON CONFLICT DO NOTHING",
                 SQL_VALUES(sql_integer(visit->day), sql_integer(visit->visitor),
                            sql_text(visit->entry_id), sql_text(visit->action)),
                 error))
        return FALSE;
    *counted = sql_changes(store) > 0;
    return !*counted ||
           sql_run(store,
                   "INSERT INTO usage_waiting (entry, day, action, visitors) VALUES ($1, $2, $3, 1)"
                   " ON CONFLICT (entry, day, action) DO UPDATE SET visitors = "
                   "usage_waiting.visitors + 1",
                   SQL_VALUES(sql_text(visit->entry_id), sql_integer(visit->day),
                              sql_text(visit->action)),
                   error);
}

json_t *usage_store_waiting(Store *store, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store, "SELECT entry, day, action, visitors FROM usage_waiting ORDER BY entry, day, action",
        NULL, error);
    json_t *waiting = rows ? json_object() : NULL;
    while (rows && sql_next(rows)) {
        const char *id = sql_get_text(rows, 0);
        ShortText day = instant_rfc3339(sql_get_integer(rows, 1) * DAY_SECONDS);
        day.text[strcspn(day.text, "T")] = '\0';
        if (!member_get(waiting, id))
            member_set(waiting, id, json_array());
        json_t *days = member_get(waiting, id);
        if (!text_equal(member_text(json_array_get(days, json_array_size(days) - 1), "day"),
                        day.text))
            json_array_append_new(days, json_pack("{s:s}", "day", day.text));
        member_set(json_array_get(days, json_array_size(days) - 1), sql_get_text(rows, 2),
                   json_integer(sql_get_integer(rows, 3)));
    }
    return waiting;
}

gboolean usage_store_clear(Store *store, gint64 today, GError **error)
{
    return sql_run(store, "DELETE FROM usage_waiting", NULL, error) &&
           forget_before(store, today, error);
}
