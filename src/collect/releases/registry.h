/* Package registries: which one to ask, and asking it for a release. Errors are SURVEY_ERROR, but
 * for ERROR_NOT_FOUND when the registry says that there is no such release, and ERROR_INPUT. */
#pragma once

#include "collect/sources/survey.h"
#include "record/release.h"

/* Start it as {survey, follows_user}, and clear it. */
typedef struct {
    Survey *survey;
    gboolean follows_user; /* their own npm, pip and uv configuration counts */
    char *named_by_depsdev[PACKAGE_PYPI + 1];
    gboolean has_asked_depsdev[PACKAGE_PYPI + 1];
} Registries;

void registries_clear(Registries *registries);

/* Whether an address is that of the public registry, as deps.dev names it, or of the operator's
 * mirror of it. No private name is sent to find out. When it cannot be told, that is FALSE with an
 * error. */
gboolean registries_is_public(Registries *registries, PackageEcosystem ecosystem, const char *url,
                              GError **error);

/* The address that the package, the user or the settings give, or NULL. The caller frees. */
char *registries_configured(const Registries *registries, const Package *package);

/* A copy whose registry is the one that it would really come from, or NULL if that is the public
 * one. The caller frees. */
Package *registries_place(Registries *registries, const Package *package);

/* The release that a version, range or tag gives now. It downloads no archive. The caller frees. */
MUST_CHECK Release *registries_resolve(Registries *registries, const Package *package,
                                       GError **error);

/* The archive, whose digest is not yet checked. One that is too large is ERROR_INPUT. The caller
 * unrefs. */
MUST_CHECK GBytes *registries_download(const Registries *registries, const Release *release,
                                       GError **error);

/* The repository that the registry's attestation names, or false for none. The caller unrefs. */
MUST_CHECK json_t *registries_provenance(const Registries *registries, const Release *release,
                                         GError **error);

/* Of Package: all that installing a public release brings, as deps.dev resolves it. The caller
 * unrefs. */
MUST_CHECK GPtrArray *registries_dependencies(const Registries *registries, const Package *package,
                                              GError **error);
