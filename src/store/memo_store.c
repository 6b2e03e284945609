#include "store/memo_store.h"

#include "base/json_write.h"
#include "store/sql.h"

json_t *memo_get(Store *store, const char *source, const char *entry_id, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store, "SELECT memo FROM source_memos WHERE source = $1 AND entry = $2",
                  SQL_VALUES(sql_text(source), sql_text(entry_id)), error);
    if (!rows)
        return NULL;
    return sql_next(rows) ? sql_get_json(rows, 0, error) : json_null();
}

gboolean memo_put(Store *store, const char *source, const char *entry_id, const json_t *memo,
                  GError **error)
{
    g_autofree char *text = json_write(memo, JSON_STYLE_COMPACT);
    return sql_run(store,
                   "INSERT INTO source_memos (source, entry, memo) VALUES ($1, $2, $3)"
                   " ON CONFLICT (source, entry) DO UPDATE SET memo = excluded.memo",
                   SQL_VALUES(sql_text(source), sql_text(entry_id), sql_text(text)), error);
}
