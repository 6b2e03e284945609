/* Reading of long lists whose items have much in common, as the schemas of tools do. A tree takes
 * seven times the memory of its text, and more than half of that can be such repeats. */
#pragma once

#include "base/json.h"

/* As json_load_any(), but equal small values within the items of the outer lists are one value, so
 * none may be changed in place. The caller unrefs. */
json_t *json_load_sharing(const char *text, size_t length, json_error_t *problem);
