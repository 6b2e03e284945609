/* What is known of a few entries, side by side. */
#pragma once

#include "app/app.h"

/* [{title, rows: [{label, cells}]}], with a cell for each entry, for the template browse-cell. A
 * row that applies to none of them is left out. The caller unrefs. */
MUST_CHECK json_t *comparison_groups(App *app, const GPtrArray *entries, GError **error);
