/* What a project uses. Its files are a stranger's: nothing here runs a program, opens a connection,
 * or reads a file outside the project's folder. */
#pragma once

#include "formats/project/mcp_config.h"
#include "scan/scanner.h"

#define LOCK_FILE "assay.lock"

typedef enum {
    USE_PACKAGE,
    USE_SERVER,
    USE_SKILL,
    USE_KIND_COUNT,
} UseKind;

typedef struct {
    UseKind kind;
    char *name;
    char *key;  /* in the lock: a skill's folder, or FILE#NAME */
    char *file; /* where it is declared, relative to the project */
    guint line;
    char *target; /* by which a registry knows it, or NULL */
    char *bridge; /* likewise the package through which a remote server is reached */

    /* {config, package, files, digest, tools, instructions}, as they apply; without secrets. */
    json_t *pin;
    char *unread; /* why the pin lacks a part, or NULL */

    json_t *server;       /* as it is configured, secrets included */
    gboolean is_floating; /* it fetches a package or an image at a version that is not fixed */
    gboolean is_ordinary; /* a package that is not on the list of agent packages */

    GPtrArray *findings; /* of Finding; NULL without a scan */
    gboolean scan_is_incomplete;
    char *tier;
} Use;

typedef struct {
    char *folder;    /* as it was named */
    char *root;      /* the same, with links resolved */
    GPtrArray *uses; /* of Use, by kind and key */
    GPtrArray *gaps; /* of Gap: where something may have been missed */
    Secrets *secrets;
    const json_t *excluded; /* borrowed patterns, or NULL */
    json_t *installed;      /* what package managers' lock files hold, by path */
} Project;

/* Fails only when `folder` is not one. The caller frees. */
MUST_CHECK Project *project_read(const char *folder, const json_t *excluded, const Scanner *scanner,
                                 GError **error);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

/* The rest is for the readers of each kind. Paths are relative to the project. */

/* Belongs to the project. Takes `pin`. */
Use *project_add(Project *project, UseKind kind, const char *file, const char *name, json_t *pin);

gboolean project_excludes(const Project *project, const char *path);

/* `path` with links resolved, or NULL if it is missing or leads outside. The caller frees. */
char *project_resolve(const Project *project, const char *path);

/* The place on disk of a regular file within the project. The caller frees. */
MUST_CHECK char *project_file(const Project *project, const char *path, GError **error);

/* NULL, and a gap, when it cannot be read. The caller frees. */
char *project_text(Project *project, const char *path);

void project_read_servers(Project *project, const char *path, const McpConfigFile *kind);
void project_read_packages(Project *project, const char *path);

/* The copies of a manifest's package, as formats/project/installed.h gives them. The caller unrefs.
 */
json_t *project_installed(Project *project, const char *manifest, const json_t *package);

/* `folders` is a list of paths to search. */
void project_read_skills(Project *project, const json_t *folders, const Scanner *scanner);
