/* The patches that npm's package managers, and patch-package, apply to dependencies. */
#pragma once

#include "base/json.h"

typedef void (*PatchFound)(void *context, const char *package, const char *path);

/* Those that a package.json or a pnpm-workspace.yaml names. Paths are from its folder. */
void patches_named_in(const json_t *document, PatchFound found, void *context);

/* The package of a file such as "@scope+name+1.2.3.patch", or NULL. The caller frees. */
char *patch_package_of(const char *file_name);
