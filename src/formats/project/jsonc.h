/* JSON as editors accept it: with comments and trailing commas. */
#pragma once

#include "base/json.h"

/* A text with nothing but comments is an empty object. The error gives the line and column, and
 * quotes none of the text. The caller unrefs. */
MUST_CHECK json_t *jsonc_parse(const char *text, GError **error);
