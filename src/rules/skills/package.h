/* A skill's licence, and whether its content may be offered for download. */
#pragma once

#include "record/entry.h"
#include "rules/skills/skill_facts.h"

/* For terms that forbid sharing, and for terms that could not be identified. */
#define LICENSE_PROPRIETARY "Proprietary"
#define LICENSE_CUSTOM "Custom"

/* Whether an SPDX id or expression lets anyone pass on unchanged copies. */
gboolean license_allows_sharing(const char *expression);

/* The SPDX id of such a licence, in its usual letter case, or NULL. */
const char *license_shareable_id(const char *id);

/* What an operator states, then the skill's own, then its repository's; but nothing overrides the
 * skill's own word that it is proprietary. Borrowed; NULL when it has none. */
const char *skill_license(const Entry *entry);

/* Why there is no download, as a clause; NULL when there is one. */
const char *skill_download_obstacle(const Entry *entry);

/* A name for its folder, in any script, that is safe in a path and a shell. The caller frees. */
char *skill_folder_name(const char *name);

/* Whether a scan's zip is one that 0.1.0 made with the folder "skill", where it would overwrite
 * other skills. */
gboolean skill_package_is_misnamed(const LatestScan *scan);
