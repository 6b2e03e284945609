/* Reads TOML for its tables, lists and strings. Debian packages no C library that does. */
#pragma once

#include "base/json.h"

/* Numbers, dates and booleans are kept as their text. The error gives the line, and quotes none of
 * the text. The caller unrefs. */
MUST_CHECK json_t *toml_parse(const char *text, GError **error);
