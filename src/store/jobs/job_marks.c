#include "store/jobs/job_marks.h"

#include "store/sql.h"

gboolean job_mark_get(Store *store, const char *name, gint64 *value, GError **error)
{
    return sql_fetch_integer(store, "SELECT value FROM job_marks WHERE name = $1",
                             SQL_VALUES(sql_text(name)), value, error);
}

gboolean job_mark_set(Store *store, const char *name, gint64 value, GError **error)
{
    return sql_run(store,
                   "INSERT INTO job_marks (name, value) VALUES ($1, $2)"
                   " ON CONFLICT (name) DO UPDATE SET value = $2",
                   SQL_VALUES(sql_text(name), sql_integer(value)), error);
}

gboolean job_mark_raise(Store *store, const char *name, GError **error)
{
    return sql_send(store,
                    "INSERT INTO job_marks (name, value) VALUES ($1, 1)"
                    " ON CONFLICT (name) DO UPDATE SET value = job_marks.value + 1",
                    SQL_VALUES(sql_text(name)), error);
}

gboolean job_mark_lower(Store *store, const char *name, gint64 value, GError **error)
{
    return sql_run(store, "UPDATE job_marks SET value = $2 WHERE name = $1 AND value > $2",
                   SQL_VALUES(sql_text(name), sql_integer(value)), error);
}

gboolean job_marks_drop_unlike(Store *store, const char *start, const char *kept_start,
                               GError **error)
{
    return sql_run(store,
                   "DELETE FROM job_marks WHERE name LIKE $1 || '%' AND name NOT LIKE $2 || '%'",
                   SQL_VALUES(sql_text(start), sql_text(kept_start)), error);
}
