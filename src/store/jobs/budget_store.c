#include "store/jobs/budget_store.h"

#include "base/json_write.h"
#include "store/sql.h"

gboolean budget_store_get(Store *store, const char *name, const char *host, Budget *budget,
                          GError **error)
{
    g_autofree char *text = NULL;
    if (!sql_fetch_text(store, "SELECT state FROM budgets WHERE name = $1 AND host = $2",
                        SQL_VALUES(sql_text(name), sql_text(host)), &text, error))
        return FALSE;
    g_autoptr(json_t) state = text ? json_parse(text, -1, error) : NULL;
    *budget = budget_from_json(state);
    return state || !text;
}

gboolean budget_store_put(Store *store, const char *name, const char *host, const char *source,
                          const Budget *budget, GError **error)
{
    g_autoptr(json_t) state = budget_to_json(budget);
    g_autofree char *text = json_write(state, JSON_STYLE_COMPACT);
    return sql_run(store,
                   "INSERT INTO budgets (name, host, source, state) VALUES ($1, $2, $3, $4)"
                   " ON CONFLICT (name, host) DO UPDATE SET state = $4",
                   SQL_VALUES(sql_text(name), sql_text(host), sql_text(source), sql_text(text)),
                   error);
}

json_t *budget_store_list(Store *store, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store, "SELECT name, host, source, state FROM budgets ORDER BY name, host", NULL, error);
    if (!rows)
        return NULL;
    g_autoptr(json_t) budgets = json_array();
    while (sql_next(rows)) {
        json_t *state = sql_get_json(rows, 3, error);
        if (!state)
            return NULL;
        json_array_append_new(budgets, json_pack("{ss ss ss so}", "name", sql_get_text(rows, 0),
                                                 "host", sql_get_text(rows, 1), "source",
                                                 sql_get_text(rows, 2), "state", state));
    }
    return g_steal_pointer(&budgets);
}

gboolean budget_store_clear(Store *store, GError **error)
{
    return sql_run(store, "DELETE FROM budgets", NULL, error);
}
