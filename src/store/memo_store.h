/* What a source noted about an entry to spare itself a request. A cache, apart from the record. */
#pragma once

#include "store/store.h"

/* JSON null when there is none. The caller unrefs. */
MUST_CHECK json_t *memo_get(Store *store, const char *source, const char *entry_id, GError **error);

MUST_CHECK gboolean memo_put(Store *store, const char *source, const char *entry_id,
                             const json_t *memo, GError **error);
