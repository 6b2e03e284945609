/* A package's latest release, as deps.dev, an npm registry or a PyPI index describes it:
 *
 *     {version, repos: [those that its publisher names], hosts: [of its other links]}
 *
 * Its provenance is the repository that it was built from, or false when it has none. Readers give
 * NULL for a body of another shape. The caller unrefs every `json_t *`. */
#pragma once

#include "base/json.h"
#include "record/package.h"

#define RELEASE_KEPT_VERSIONS 30

/* Adds {versions}, the newest that exist, from deps.dev's listing of a package or from PyPI's. */
void release_add_versions(json_t *release, PackageEcosystem ecosystem, const json_t *listing);

/* Borrowed: the version that installs by default. */
const char *depsdev_default_version(const json_t *package);
json_t *depsdev_release(const json_t *body, const char *version);
json_t *depsdev_provenance(const json_t *body);

json_t *npm_release(const json_t *manifest);
gboolean npm_has_attestations(const json_t *manifest);

/* An attestation counts only if its subject is this very release, by name and by digest. */
json_t *npm_provenance(const json_t *attestations, const char *name, const json_t *manifest);

json_t *pypi_release(const json_t *project);

/* Borrowed: the file whose provenance speaks for the release, or NULL when it has no files. */
const char *pypi_release_file(const json_t *project);
json_t *pypi_provenance(const json_t *body);
