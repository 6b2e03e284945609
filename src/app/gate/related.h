/* The addresses and packages that a use only names. They are not pinned, but a denial of one
 * counts. */
#pragma once

#include "app/gate/project.h"

/* `address` may be NULL. */
void use_add_address(Project *project, Use *use, TargetRole role, const char *address);

/* Those in its configuration. */
void use_add_addresses(Project *project, Use *use);

/* Those that a skill's scripts and fenced commands fetch, and the recipes of a Makefile. */
void project_relate_packages(Project *project);
