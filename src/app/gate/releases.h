/* The releases that a project's launches would fetch now. Each is resolved and read once. */
#pragma once

#include "app/gate/gate.h"
#include "app/releases/reader.h"

typedef struct Releases Releases;

/* Opens no connection yet. The caller frees. */
MUST_CHECK Releases *releases_new(App *app, GError **error);
void releases_free(Releases *releases);

ReleaseReader *releases_reader(const Releases *releases);

/* Borrowed; NULL when it cannot be resolved. */
const Release *releases_resolve(Releases *releases, const Package *package);

/* Pins the use's releases, compares them with the lock's, and takes on what reading them shows. Its
 * targets then name those releases. */
void use_check_releases(const Gate *gate, Use *use);
