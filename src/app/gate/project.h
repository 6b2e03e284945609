/* What a project uses. Its files are a stranger's: nothing here runs a program, opens a connection,
 * or reads a file outside the project's folder. */
#pragma once

#include "app/app.h"
#include "app/gate/analysis.h"
#include "app/gate/tree.h"
#include "app/gate/use.h"
#include "formats/project/manifest.h"
#include "formats/project/secrets.h"

typedef struct {
    const App *app;
    const Analysis *analysis;
    Tree *tree;
    GPtrArray *uses;     /* of Use, by kind and key */
    GPtrArray *gaps;     /* of Gap: where something may have been missed */
    GPtrArray *excluded; /* patterns of paths */
    Secrets *secrets;

    /* What has been read already, by path. */
    GTree *manifests, *installed, *fetch_settings, *scripts, *file_sets;
    GTree *own_packages; /* the folder of each package.json, by its package's name; made when first
                            needed */
    GTree *patches;      /* a set of paths for each package's name; likewise */
    GTree *plugin_folders; /* a set */
} Project;

/* With no uses yet. Takes `tree`. The caller frees. */
Project *project_new(const App *app, const Analysis *analysis, Tree *tree);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

void project_exclude(Project *project, const char *pattern);
gboolean project_excludes(const Project *project, const char *path);

/* Whether a file's place lets it declare things: it is the project's own, and not left out. */
gboolean project_heeds(const Project *project, const TreeFile *file);

/* Whether it is the SKILL.md of a skill that counts. */
gboolean project_has_skill_at(const Project *project, const TreeFile *file);

/* The caller frees. The first gives NULL, and adds a gap, when it cannot be read. */
char *project_text(Project *project, const char *path);
MUST_CHECK char *project_read_text(const Project *project, const char *path, GError **error);

/* Borrowed; NULL when there is none, or it cannot be read. */
const Manifest *project_manifest(Project *project, const char *path);

/* The path of the file with that name in `folder` or the nearest above it, or NULL. The caller
 * frees. */
char *project_nearest(const Project *project, const char *folder, const char *name);
