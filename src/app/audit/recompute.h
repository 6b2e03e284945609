/* Working each entry out again from the record. */
#pragma once

#include "app/audit/audit.h"
#include "base/digest.h"
#include "rules/method.h"

typedef struct {
    gint64 position;
    Methods methods;
    Digest entries;
} Milestone;

/* Compares every entry, at each publication and at present, with what its rows give. `milestones`
 * has a Milestone for each publication, in order; the first `chain_only` are passed over. The
 * empty store `derived` gains the tables that the record gives. */
MUST_CHECK gboolean recompute_entries(App *app, const GArray *milestones, Store *derived,
                                      AuditCounts *counts, GError **error);
