/* A package or a container image, as something asks for it. */
#pragma once

#include <glib.h>

typedef enum {
    PACKAGE_NPM,
    PACKAGE_PYPI,
    PACKAGE_IMAGE,
} PackageEcosystem;

/* "npm", "pypi" or "oci". */
const char *package_ecosystem_name(PackageEcosystem ecosystem);

typedef struct {
    PackageEcosystem ecosystem;
    char *name;     /* in its normal form; an image's begins with its host */
    char *version;  /* a version, range, tag, digest or address; "" for any */
    char *registry; /* NULL for the public one. It may hold credentials */
    char *extras;   /* Python's, sorted; NULL for none */
} Package;

/* The caller frees these, and each text below. */
Package *package_new(PackageEcosystem ecosystem, const char *name, const char *version);
Package *package_copy(const Package *package);
void package_free(Package *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Package, package_free)

/* A copy that asks for this version, which may be NULL. */
Package *package_with_version(const Package *package, const char *version);

/* Whether they are the same package of the same registry, whatever their versions. */
gboolean packages_are_one(const Package *a, const Package *b);
gboolean package_registries_equal(const char *a, const char *b);

/* A purl, or a package after "npm:", "pypi:", "oci:" or "docker:". NULL if the rest names none. */
gboolean package_has_scheme(const char *text);
Package *package_from_text(const char *text);

/* An empty list that owns its packages. */
GPtrArray *packages_new(void);

/* From "name@1.2", "name[extra]==1.2" or "host/name:tag", by the ecosystem. Of an npm alias, it
 * gives the package behind it. NULL if the text names none. */
Package *package_parse(PackageEcosystem ecosystem, const char *text);

/* NULL unless it is a purl of the type npm, pypi, docker or oci. */
Package *package_from_purl(const char *purl);

/* With the version if that is exact, and the registry without its credentials. */
char *package_purl(const Package *package);
char *package_purl_without_version(const Package *package);
char *package_purl_as_asked(const Package *package); /* with a range or a tag too */

/* The one version, or image digest, that it asks for; NULL when it allows several. Borrowed. */
const char *package_exact_version(const Package *package);

/* Whether its version is an address or a path, so that no registry gives its code. */
gboolean package_is_fetched_directly(const Package *package);
