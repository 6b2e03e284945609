/* Skills on this machine's disks. This file also defines their importer and their rescan job. */
#pragma once

#include "app/app.h"

#define JOB_SKILL_FOLDERS "skill_folders"

/* The absolute path that a skill was last imported from, or NULL. The caller frees. */
MUST_CHECK gboolean skill_folder(App *app, const Entry *entry, char **folder, GError **error);
