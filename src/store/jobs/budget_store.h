/* The hosts' budgets. Read and write one inside the same write transaction. */
#pragma once

#include "rules/jobs/budget.h"
#include "store/store.h"

/* One that was never stored is new. */
MUST_CHECK gboolean budget_store_get(Store *store, const char *name, const char *host,
                                     Budget *budget, GError **error);
MUST_CHECK gboolean budget_store_put(Store *store, const char *name, const char *host,
                                     const char *source, const Budget *budget, GError **error);

/* [{name, host, source, state}], where `state` is for budget_from_json(). The caller unrefs. */
MUST_CHECK json_t *budget_store_list(Store *store, GError **error);

MUST_CHECK gboolean budget_store_clear(Store *store, GError **error);
