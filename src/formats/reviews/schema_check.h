/* Checks a value against one of the JSON Schemas under resources/schemas/, so that the schema that
 * is published is also the one that is enforced. Only the keywords that those files use are known.
 */
#pragma once

#include "base/json.h"

/* The schema in a resource such as "schemas/scorecard.json". The caller unrefs. */
json_t *schema_load(const char *resource);

/* The error gives the first fault as "$.checklist[2].pass: cause". */
MUST_CHECK gboolean schema_check(const json_t *schema, const json_t *value, GError **error);

/* Parses `text` and checks it against the schema in `resource`. The caller unrefs. */
MUST_CHECK json_t *schema_parse(const char *resource, const char *text, size_t length,
                                GError **error);

/* Refuses a list, found at `path`, in which two objects have the same `id`. */
MUST_CHECK gboolean schema_check_unique_ids(const json_t *list, const char *path, GError **error);
