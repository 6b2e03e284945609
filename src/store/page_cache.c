#include "store/page_cache.h"

#include "store/sql.h"

gboolean page_cache_shrink(Store *store, GError **error)
{
    return store_is_postgres(store) || sql_run(store, "PRAGMA cache_size = -3072", NULL, error);
}
