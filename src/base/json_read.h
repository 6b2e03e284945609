/* Reads back the JSON that Assay itself stored, several times faster than Jansson's reader.
 * Strangers' text goes to json_parse(), which says what is wrong with it. */
#pragma once

#include "base/json.h"

/* NULL unless `text` is one JSON value. The caller unrefs. */
json_t *json_read_stored(const char *text);
