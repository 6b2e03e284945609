/* Looking at something before anyone decides on it. Nothing of it is run. */
#pragma once

#include "app/releases/reader.h"

/* `*inspection` is as inspection_of_survey() gives it. That of a package also has `is_from_source`
 * and `release`: {version, digest, declared, tier, findings, advisories: [{id, severity, malware,
 * dependency}]}, or else a `cause` and `is_missing`. It is NULL when the registry has seen the
 * address's tools already, or for a kind of thing that cannot be fetched. When the fault is ours,
 * such as being offline, this is ERROR_UNAVAILABLE. With no `net`, an address is left alone. The
 * caller unrefs. */
MUST_CHECK gboolean inspect_undecided(ReleaseReader *reader, NetClient *net, const char *target,
                                      json_t **inspection, GError **error);
