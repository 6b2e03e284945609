/* ENTRY's "heat". */
#pragma once

#include "rules/axis.h"

/* {score, base, risk_deduction, quality, breakdown: {SIGNAL: points, or null when unknown},
 *  eligible, lacks: [ID], category, texts, downloadable, method,
 *  source: {repo, path, commit, url, license, author, changed_at, is_missing},
 *  scan: {digest, complete, scanned_at, worst_severity, finding_count, findings} or null}
 * The caller unrefs. */
json_t *heat_document(const Entry *entry, const RuleContext *context);
