/* Whether the packages that an entry names are its own, and what they lend it if so. */
#pragma once

#include "record/entry.h"

typedef struct {
    const char *name;  /* as deps.dev writes it */
    const char *label; /* as people and OSV write it */
    const char *claim;
    SignalId release;
    SignalId provenance;
    SignalId downloads;
    const char *registry_claim; /* the address that a listing gives for its package */
} Ecosystem;

enum {
    ECOSYSTEM_NPM,
    ECOSYSTEM_PYPI,
    ECOSYSTEM_COUNT
};
extern const Ecosystem ecosystems[ECOSYSTEM_COUNT];

/* The one source of releases that may not yet have heard of a package that exists. */
#define SOURCE_DEPSDEV "depsdev"

typedef enum {
    LINK_UNKNOWN,
    LINK_ATTESTED,
    LINK_CLAIMED,
    LINK_UNSTATED,
    LINK_FOREIGN,
    LINK_MISSING,
} PackageLink;
enum {
    LINK_COUNT = LINK_MISSING + 1
};

typedef struct {
    const char *name;
    const char *meaning;
    gboolean is_flagged;
} LinkDefinition;

extern const LinkDefinition link_definitions[LINK_COUNT];

/* Whether `repo` is the entry's repository, under its present name or a former one. */
gboolean entry_goes_by_repo(const Entry *entry, const char *repo);

typedef enum {
    REGISTRY_PUBLIC,
    REGISTRY_UNCONFIRMED, /* it may be the public one, or another */
    REGISTRY_OTHER,
} RegistryStanding;

/* Of an address that the entry's listing gives. NULL is the public one. */
RegistryStanding registry_standing(const Entry *entry, const Ecosystem *ecosystem, const char *url);

/* Whether the name of the package that it claims may be sent to a public service. */
gboolean package_is_public(const Entry *entry, const Ecosystem *ecosystem);

PackageLink package_link(const Entry *entry, const Ecosystem *ecosystem);

/* Whether the entry names such a package, and may have its downloads, provenance and advisories. */
gboolean package_counts(const Entry *entry, const Ecosystem *ecosystem);

/* Derives weekly_downloads and has_provenance from what is known of each package. */
void packages_lend(Entry *entry);
