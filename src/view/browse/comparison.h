/* What is known of a few entries, side by side. */
#pragma once

#include "rules/axis.h"

/* [{title, rows: [{label, cells}]}], with a cell for each entry, for the template browse-cell. A
 * row that applies to none of them is left out. The caller unrefs. */
json_t *comparison_groups(const GPtrArray *entries, const RuleContext *rules);
