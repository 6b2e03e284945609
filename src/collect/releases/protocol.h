/* What registry.c shares with the file of each kind of registry. */
#pragma once

#include "collect/releases/registry.h"

/* One registry, opened. */
typedef struct {
    Survey *survey;
    char *url;           /* without credentials or a last slash */
    char *authorization; /* a header for its own origin, or NULL */
} RegistryLink;

/* `accept` may be NULL. Any status is a reply. The caller unrefs. */
MUST_CHECK NetResponse *registry_get(const RegistryLink *link, const char *url, const char *accept,
                                     size_t max_bytes, GError **error);

/* The same for a document that must be there, with ERROR_NOT_FOUND for a 404. */
MUST_CHECK NetResponse *registry_get_listing(const RegistryLink *link, const char *url,
                                             const char *accept, GError **error);

/* Sets ERROR_NOT_FOUND, and gives NULL. */
Release *registry_lacks_version(GError **error);

MUST_CHECK Release *npm_resolve(const RegistryLink *link, const Package *package, GError **error);
MUST_CHECK Release *pypi_resolve(const RegistryLink *link, const Package *package, GError **error);
MUST_CHECK Release *image_resolve(Survey *survey, const Package *package, GError **error);

MUST_CHECK json_t *npm_fetch_provenance(const RegistryLink *link, const Release *release,
                                        GError **error);
MUST_CHECK json_t *pypi_fetch_provenance(const RegistryLink *link, const Release *release,
                                         GError **error);
