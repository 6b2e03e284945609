/* What would run, of all that the evidence tells of. */
#pragma once

#include "rules/company/naming.h"
#include "rules/policy/evidence.h"

/* The names of what would run: those asked for, each with the version that it is known to stand
 * for, and the entry's own when the question is about the entry as a whole. The caller unrefs. */
GArray *evidence_subject_names(const Evidence *evidence);

/* The digest of the tools or content of that, if the registry has seen it; borrowed. */
const char *evidence_subject_digest(const Evidence *evidence);

/* What has been seen under the versions and tags of those names. The caller unrefs. */
GArray *evidence_seen_releases(const Evidence *evidence);

/* The digest that an image's tag was last seen to have, or NULL. */
const char *evidence_tag_digest(const Naming *name, const Evidence *evidence);
