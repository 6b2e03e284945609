/* Known vulnerabilities in an entry's latest releases. They stand beside the score and never
 * change it. */
#pragma once

#include "record/entry.h"

/* From 0 for low to 3 for critical; -1 for NULL or any other word. */
int advisory_severity_rank(const char *severity);
const char *advisory_severity_name(int rank); /* NULL for -1 */

/* [{id, aliases, severity, summary, fixed_in, ecosystem, package, version}], worst first, for the
 * packages that count. The caller unrefs. */
json_t *entry_advisories(const Entry *entry);

/* "low", "medium", "high" or "critical"; NULL when no advisory has a severity. */
const char *advisories_worst(const Entry *entry);
