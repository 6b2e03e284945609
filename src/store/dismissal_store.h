/* Proposals that an operator has turned down. */
#pragma once

#include "store/store.h"

/* A decision: {warning, reason}. It holds until that warning clears. */
#define TOPIC_DISMISSAL "dismissal"

MUST_CHECK gboolean dismissal_holds(Store *store, const char *entry_id, const char *warning,
                                    gboolean *holds, GError **error);
