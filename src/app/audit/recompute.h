/* Working each entry out again from the record. */
#pragma once

#include "app/audit/audit.h"
#include "base/digest.h"

typedef struct {
    gint64 position;
    gboolean has_our_methods;
    Digest entries;
} Milestone;

/* Compares every entry, at each publication and at present, with what its rows give. `milestones`
 * has a Milestone for each publication, in order; the first `chain_only` are passed over. */
MUST_CHECK gboolean recompute_entries(App *app, const GArray *milestones, AuditCounts *counts,
                                      GError **error);
