/* A package's latest release and its provenance: from the registry when its address is set, and
 * otherwise from deps.dev. */
#pragma once

#include "collect/sources/survey.h"
#include "rules/sources/packages.h"

/* In the forms of formats/sources/release.h. */
typedef struct {
    const char *service;
    json_t *release;
    json_t *provenance;
} LatestRelease;

void latest_release_clear(LatestRelease *latest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LatestRelease, latest_release_clear)

/* On failure `release` is still set if only the provenance could not be had. A 404 without a
 * release means that there is no such package. */
MUST_CHECK gboolean latest_release_fetch(Survey *survey, const Entry *entry,
                                         const Ecosystem *ecosystem, LatestRelease *latest,
                                         GError **error);

/* The entry's package as its registry spells it; NULL when it names none. The caller frees. */
char *package_name_of(const Entry *entry, const Ecosystem *ecosystem);

/* The caller unrefs. */
MUST_CHECK json_t *depsdev_get(Survey *survey, const char *path, GError **error);
