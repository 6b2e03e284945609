/* A word difference on a page. */
#pragma once

#include "base/json.h"
#include "base/word_diff.h"

/* What the template `difference` takes, or null for no spans. The caller unrefs. */
json_t *difference_context(const GArray *spans);
