/* Where a project's package managers fetch from. */
#pragma once

#include "app/gate/project.h"

/* The registry that `package` comes from when `user` fetches it in `folder`, without its password;
 * NULL for the public one. Unless `user` is an ordinary dependency, each file with a say in that
 * becomes a use of its own. The caller frees. */
char *project_registry_for(Project *project, Use *user, const Package *package, const char *folder);
