/* OSV's records, as advisories. */
#pragma once

#include "record/advisory.h"

/* As OSV writes it; NULL for images, which it does not cover. */
const char *osv_ecosystem_name(PackageEcosystem ecosystem);

/* What the record says of one package. `record` may be NULL, which leaves the advisory with its id
 * alone. NULL when the record was withdrawn. The caller frees. */
Advisory *osv_advisory(const char *id, const json_t *record, const Package *package);

/* Of Package: those of npm and PyPI that it names, each once. The caller unrefs. */
GPtrArray *osv_affected_packages(const json_t *record);
