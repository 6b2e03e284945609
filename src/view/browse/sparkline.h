/* A small line of an entry's latest trust scores. */
#pragma once

#include "base/json.h"
#include "store/store.h"

/* {points, from, to}, with `points` for a polyline in a box of 60 by 20; JSON null while there is
 * no change to draw. The caller unrefs. */
MUST_CHECK json_t *sparkline_of(Store *store, const char *entry_id, GError **error);
