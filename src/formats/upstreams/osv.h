/* OSV's records, as advisories:
 *
 *     {id, aliases, severity, summary, fixed_in}
 *
 * The severity is low, medium, high, critical, or null when the record gives none. */
#pragma once

#include "base/json.h"

/* `record` may be NULL, which leaves the advisory with its id alone. NULL when the record was
 * withdrawn. The caller unrefs. */
json_t *osv_advisory(const char *id, const json_t *record, const char *package);

/* Adds an advisory to a list, as one with every other that shares an id or an alias with it. */
void osv_merge(json_t *advisories, const json_t *advisory);

/* Borrowed: the advisory that has this id or alias, or NULL. */
json_t *osv_find(const json_t *advisories, const char *id);
