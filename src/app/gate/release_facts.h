/* What the gate learns of releases by itself, and adds to a registry's facts. */
#pragma once

#include "app/gate/gate.h"

/* Unless the lock alone is to count. */
gboolean gate_asks_osv(const Gate *gate);

/* Adds which of the releases are missing or withdrawn, and from OSV the advisories that no registry
 * has looked for. `uses` is of Use. Gives why OSV did not answer, or NULL. The caller frees. */
char *gate_learn_of_releases(const Gate *gate, const GPtrArray *uses);
