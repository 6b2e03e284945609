/* A patched dependency is other code than its version says. */
#pragma once

#include "app/gate/project.h"

/* Pins the project's patches to the npm package of that name. */
void use_pin_patches(Project *project, Use *use, const char *name);
