/* Skills in GitHub repositories. This file also defines their discoverer and their rescan job. */
#pragma once

#include "app/import.h"

#define JOB_SKILL_REPOS "skill_repos"

/* Lists every skill in each of the NULL-ended repositories, all or nothing. */
MUST_CHECK gboolean skill_repos_import(App *app, char **references, gboolean dry_run,
                                       ImportCounts *counts, GError **error);
