/* Follows a use's commands into the project's own code, and from there to what that imports. */
#pragma once

#include "app/gate/project.h"

/* Pins what `launch` leads to: packages, files, the npm scripts and settings that it reads, and
 * the folder of each package in which the trail is lost. */
void use_follow(Project *project, Use *use, const Launch *launch, const CommandFolders *where);

/* Follows the files that Bun loads before any other. */
void project_follow_preloads(Project *project);
