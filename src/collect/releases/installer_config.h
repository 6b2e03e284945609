/* Where this user's npm, pip and uv fetch a package from. */
#pragma once

#include "record/package.h"

/* The address of the registry that their environment and files give, or NULL when they leave it to
 * the installer. It may hold credentials. The caller frees. */
char *installer_registry(const Package *package);

/* The same, but only if it is given for the package's npm scope. */
char *installer_scope_registry(const Package *package);

/* The value of the Authorization header that npm's user file gives for an address, or NULL. The
 * caller frees. */
char *installer_npm_authorization(const char *registry);
