/* The packages that a project's manifests depend on. */
#pragma once

#include "base/json.h"
#include "record/package.h"

typedef struct {
    json_t *document;    /* NULL for a requirements file */
    GPtrArray *packages; /* of Package. A version is whatever is asked for, credentials and all */
    GPtrArray *includes; /* the files that -r and -c name */
    char *index;         /* the options or sources that choose a Python index, or NULL */
} Manifest;

gboolean manifest_is_at(const char *path);

/* package.json, pyproject.toml or Pipfile by its name, and otherwise a requirements file. The
 * caller frees. */
MUST_CHECK Manifest *manifest_read(const char *path, const char *text, GError **error);
void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)

/* Where the path of a wheel or another local archive begins within its version, or NULL. */
const char *manifest_archive_in(const Package *package);
