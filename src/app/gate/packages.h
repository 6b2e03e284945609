/* The packages that a project depends on or launches, with what settles their code. */
#pragma once

#include "app/gate/project.h"
#include "formats/project/lock_file.h"

/* Adds a use for each dependency. Ordinary ones are left out, unless `wants_all` or the lock, which
 * may be NULL, has them. */
void project_read_dependencies(Project *project, const Lock *lock, gboolean wants_all);

/* Pins a package that `use` fetches in `folder`. One without a version that the project installs
 * is that copy. */
void use_pin_package(Project *project, Use *use, const Package *package, const char *folder);

/* Pins the dependency with that name of the nearest manifests. FALSE when they have none. */
gboolean use_pin_dependency(Project *project, Use *use, PackageEcosystem ecosystem,
                            const char *name, const char *folder);

/* The manifest's, and those of the files that it includes. */
void use_pin_manifest(Project *project, Use *use, const char *path);

/* As use_pin_dependency(), for the npm package that provides a program. */
gboolean use_pin_program(Project *project, Use *use, const char *name, const char *folder);
