/* What code does, on a page. */
#pragma once

#include "base/json.h"

/* What the template `behaviour` takes, from what behaviour_json() wrote; null for NULL. The caller
 * unrefs. */
json_t *behaviour_context(const json_t *behaviour);
