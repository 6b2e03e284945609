/* An export's data files hold live values, which no signature covers. This holds them to the signed
 * entries. */
#pragma once

#include "app/audit/signed_export.h"

/* A difference is an ERROR_CONFLICT if data/latest.json says that it stands where the publication
 * does. If it says that it is newer, the agents that differ are counted in `*not_signed`. */
MUST_CHECK gboolean export_scores_check(const SignedExport *export, const char *folder,
                                        gint64 *not_signed, GError **error);
