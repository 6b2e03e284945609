/* Versions in their ecosystem's own order: semantic versions for npm, and PEP 440 for PyPI. */
#pragma once

#include "record/package.h"

gboolean version_is_valid(PackageEcosystem ecosystem, const char *version);
gboolean version_is_prerelease(PackageEcosystem ecosystem, const char *version);

/* As strcmp. Invalid versions come before all others, in the order of their text. */
int version_compare(PackageEcosystem ecosystem, const char *a, const char *b);

/* A range is npm's, or Python's specifiers, where a bare version means that version. An npm tag is
 * not one. "" allows any version. */
gboolean version_range_is_valid(PackageEcosystem ecosystem, const char *range);

/* In npm a prerelease fits only a range that names one of the same numbers. In PyPI it fits, and
 * whoever chooses among versions prefers the others. */
gboolean version_satisfies(PackageEcosystem ecosystem, const char *version, const char *range);
