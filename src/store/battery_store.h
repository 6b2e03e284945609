/* Counts of the battery's runs, over public entries. */
#pragma once

#include "rules/battery/verification.h"
#include "store/store.h"

typedef struct {
    gint64 statuses[VERIFICATION_STATUS_COUNT];
    gint64 outcomes[RUN_OUTCOME_COUNT];
    gint64 results[CHECK_COUNT][RESULT_COUNT]; /* without those of aborted runs */
} BatteryCounts;

MUST_CHECK gboolean battery_store_count(Store *store, const RuleContext *context,
                                        BatteryCounts *counts, GError **error);
