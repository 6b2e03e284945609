/* What the project's policy, and the operator's, say of a use and of all that it runs. */
#pragma once

#include "app/gate/gate.h"

/* The kind to prefer among the entries that match a target; may be NULL. */
const char *target_kind(const Use *use, const Target *target);

/* Whether a registry has an entry for anything that the use is or runs. */
gboolean use_is_known(const Gate *gate, const Use *use);

/* Whether it has a package whose advisories nobody has looked for. */
gboolean use_lacks_advisories(const Gate *gate, const Use *use);

/* The package of a target that was not resolved, if the user's own configuration takes it from a
 * private registry; else NULL. The caller frees. */
Package *target_private_package(const Gate *gate, const Use *use, const Target *target);

/* What the registry knows of the use itself; NULL when it has no target. */
const Fact *use_fact(const Gate *gate, const Use *use);

/* The Reasons about one of its targets. The caller unrefs. */
GArray *target_reasons(const Gate *gate, const Use *use, const Target *target);

/* Appends Reasons. */
void use_add_rulings(const Gate *gate, const Use *use, GArray *reasons);
