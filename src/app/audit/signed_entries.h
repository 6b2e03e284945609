/* Checks the stored digests of entries against the manifests, for all publications in one pass. */
#pragma once

#include "app/audit/recompute.h"

/* `milestones` has a Milestone for each publication; those before `first` are not checked. */
MUST_CHECK gboolean check_signed_entries(Store *store, const GArray *milestones, gint64 first,
                                         GError **error);
