/* What a package says of itself: package.json, Python's metadata, or a bundle's manifest.json. */
#pragma once

#include "formats/skills/skill.h"
#include "record/release.h"

/* Something that runs without being asked to. */
typedef struct {
    char *file;
    char *name;    /* "postinstall", "setup.py" */
    char *command; /* for a shell; NULL when the file is itself the code */
} InstallStep;

typedef struct {
    GPtrArray *install_steps; /* of InstallStep */
    GString *entry_points;    /* their paths, modules and commands, a line each */
    char *launch;             /* the command that starts a bundle, or NULL */
    json_t *listed_tools;     /* by a bundle */
    gboolean lists_only_some;
} PackageManifest;

/* Also sets the package, server name, program, manifest and dependencies of `contents`. A manifest
 * that cannot be read becomes a gap of `package`. The caller frees. */
PackageManifest *package_manifest_read(Skill *package, ReleaseContents *contents);
void package_manifest_free(PackageManifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PackageManifest, package_manifest_free)

/* The members of a package.json, or of the registry's copy, that decide what is installed and run,
 * in a form that is the same for both. The caller unrefs. */
json_t *npm_manifest_essentials(const json_t *manifest);
