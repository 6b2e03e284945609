#include "store/admin/select.h"

static json_t *read_value(const SqlRows *rows, int place, const Column *column, GError **error)
{
    if (sql_is_null(rows, place))
        return json_null();
    switch (column->type) {
    case COLUMN_INTEGER:
        return json_integer(sql_get_integer(rows, place));
    case COLUMN_TIME:
        return json_instant(sql_get_integer(rows, place));
    case COLUMN_JSON:
        return sql_get_json(rows, place, error);
    default:
        return json_text(sql_get_text(rows, place));
    }
}

json_t *select_objects(Store *store, const char *sql, const SqlValue *values, const Column *columns,
                       GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(store, sql, values, error);
    g_autoptr(json_t) objects = rows ? json_array() : NULL;
    while (rows && sql_next(rows)) {
        json_t *object = json_object();
        json_array_append_new(objects, object);
        for (int place = 0; columns[place].name; place++) {
            json_t *value = read_value(rows, place, &columns[place], error);
            if (!value)
                return NULL;
            member_set(object, columns[place].name, value);
        }
    }
    return g_steal_pointer(&objects);
}

gboolean select_object(Store *store, const char *sql, const SqlValue *values, const Column *columns,
                       json_t **object, GError **error)
{
    g_autoptr(json_t) objects = select_objects(store, sql, values, columns, error);
    *object = json_incref(json_array_get(objects, 0));
    return objects != NULL;
}
