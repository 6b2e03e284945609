/* Where this user would fetch a package from. */
#pragma once

#include "app/app.h"
#include "record/package.h"

/* A copy with the registry that their npm, pip or uv configuration gives. NULL when that gives
 * none but the operator's mirror, or the package names its own. Only a scope's registry is surely
 * private: their default one may be the public one. It uses no network. The caller frees. */
Package *package_from_user_source(const App *app, const Package *package, gboolean *may_be_public);

/* The same for the package that a typed target names, but NULL too if that registry proves to be
 * the public one. The package's name is sent nowhere. */
Package *target_from_user_source(App *app, const char *target, gboolean *may_be_public);
