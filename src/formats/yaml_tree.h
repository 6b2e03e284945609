/* YAML as JSON values. */
#pragma once

#include "base/json.h"

/* One mapping, in which every scalar is text. NULL for anything else: bad YAML, a repeated key, an
 * alias, or too much depth. The caller unrefs. */
json_t *yaml_tree_read(const char *text);
