/* Scorecard files of versions 1.0 to 2.2. */
#pragma once

#include "base/json.h"

#define SCORECARD_SCHEMA "schemas/scorecard.json"

enum {
    MAX_SCORECARD_BYTES = 4 << 20
};

/* Checks the schema, loaded from SCORECARD_SCHEMA, and what a schema cannot say. The error gives
 * the JSON path and the cause. */
MUST_CHECK gboolean scorecard_check(const json_t *schema, const json_t *scorecard, GError **error);

/* Adds each member of version 2.2 that is missing, as null or an empty list. */
void scorecard_fill(json_t *scorecard);

/* Makes a checked scorecard of another publisher ready to serve. Nothing that it says is changed,
 * except that a probe block which still awaits a ruling is withheld. `publisher` and `base_url`
 * may be NULL, and are then taken from the scorecard where it tells. */
void scorecard_adopt(json_t *scorecard, const char *publisher, const char *base_url);
