/* The settings by which a package manager fetches from elsewhere, or runs something as it does. */
#pragma once

#include "base/json.h"
#include "record/package.h"

typedef struct {
    const char *name;
    PackageEcosystem ecosystem;
    const char *members; /* their paths, as patterns in lower case */
} FetchFile;

extern const FetchFile fetch_files[]; /* ended by {0} */

/* Those of a file's members, by their paths; empty when it has none. The caller unrefs. */
json_t *fetch_settings_of(const FetchFile *kind, const json_t *document);

/* Where such settings send the fetch of a package, or NULL. Borrowed. */
const char *fetch_settings_registry(const json_t *settings, const Package *package);
