#include "app/gate/patches.h"

#include "app/gate/file_sets.h"
#include "base/text.h"
#include "base/text_map.h"
#include "formats/project/document.h"
#include "formats/project/patches.h"

typedef struct {
    GTree *patches;
    const char *folder;
} Search;

static void add_patch(void *context, const char *package, const char *path)
{
    const Search *search = context;
    g_autofree char *here = word_of_path(search->folder), *word = word_join(here, path);
    char *whole = word_path(word);
    if (!whole)
        return;
    if (!g_tree_lookup(search->patches, package))
        g_tree_insert(search->patches, g_strdup(package), text_map_new(NULL));
    g_tree_insert(g_tree_lookup(search->patches, package), whole, NULL);
}

static void add_patches_of(Project *project, const char *path)
{
    const char *name = path_name(path);
    g_autofree char *package = patch_package_of(name);
    if (package)
        add_patch(&(Search){project->patches, ""}, package, path);
    gboolean is_workspace = text_equal(name, "pnpm-workspace.yaml");
    if (!is_workspace && !text_equal(name, "package.json"))
        return;
    g_autofree char *folder = path_parent(path),
                    *text = is_workspace ? project_text(project, path) : NULL;
    g_autoptr(json_t) workspace = text ? document_parse(DOCUMENT_YAML, text, NULL) : NULL;
    const Manifest *manifest = is_workspace ? NULL : project_manifest(project, path);
    patches_named_in(manifest ? manifest->document : workspace, add_patch,
                     &(Search){project->patches, folder});
}

void use_pin_patches(Project *project, Use *use, const char *name)
{
    if (!project->patches) {
        project->patches = text_map_new((GDestroyNotify)g_tree_unref);
        TreeRange all = tree_below(project->tree, "");
        for (const TreeFile *file = all.first; file < all.end; file++)
            if (!file->is_alias && !file->is_ignored && project_heeds(project, file))
                add_patches_of(project, file->path);
    }
    GTree *paths = g_tree_lookup(project->patches, name);
    if (paths)
        use_add_files(project, use, paths);
}
