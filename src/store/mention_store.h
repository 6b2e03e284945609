/* When each list or feed of mentions was last read. */
#pragma once

#include "store/store.h"

/* `*before` is the time of the reading before this one, or INSTANT_UNKNOWN. */
MUST_CHECK gboolean mention_source_mark_read(Store *store, const char *source, Instant now,
                                             Instant *before, GError **error);
