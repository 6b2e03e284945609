#include "store/mention_store.h"

#include "store/sql.h"

gboolean mention_source_mark_read(Store *store, const char *source, Instant now, Instant *before,
                                  GError **error)
{
    *before = INSTANT_UNKNOWN;
    return sql_fetch_integer(store, "SELECT read_at FROM mention_reads WHERE source = $1",
                             SQL_VALUES(sql_text(source)), before, error) &&
           sql_run(store,
                   "INSERT INTO mention_reads (source, read_at) VALUES ($1, $2)"
                   " ON CONFLICT (source) DO UPDATE SET read_at = excluded.read_at",
                   SQL_VALUES(sql_text(source), sql_integer(now)), error);
}
