#include "app/gate/fetching.h"

#include "app/gate/related.h"
#include "base/text.h"
#include "formats/project/document.h"
#include "formats/project/fetch_settings.h"

#include <string.h>

#define PINNED_MARK "#pinned"

/* Borrowed; NULL when there is no such file. */
static const json_t *settings_in(Project *project, const char *path, const FetchFile *kind)
{
    json_t *settings = g_tree_lookup(project->fetch_settings, path);
    if (settings || !tree_find(project->tree, path) || project_excludes(project, path))
        return settings;
    g_autoptr(GError) error = NULL;
    const Manifest *manifest = manifest_is_at(path) ? project_manifest(project, path) : NULL;
    g_autofree char *text = manifest_is_at(path) ? NULL : project_read_text(project, path, &error);
    g_autoptr(json_t) document =
        text ? document_parse(document_syntax_of(path), text, &error) : NULL;
    if (error)
        gaps_add(project->gaps, path, "%s", error->message);
    settings = fetch_settings_of(kind, manifest ? manifest->document : document);
    g_tree_insert(project->fetch_settings, g_strdup(path), settings);
    return settings;
}

static void pin_settings(Project *project, const char *path, const json_t *settings)
{
    g_autofree char *mark = g_strconcat(path, PINNED_MARK, NULL);
    if (json_object_size(settings) == 0 || g_tree_lookup_node(project->fetch_settings, mark))
        return;
    g_tree_insert(project->fetch_settings, g_steal_pointer(&mark), NULL);
    Use *use = use_new(ITEM_SETTING, path, path_name(path), NULL);
    use->pin->config = secrets_mask_config(project->secrets, use->name, "", settings);
    g_autofree char *folder = path_parent(path), *here = word_of_path(folder);
    use->configured = configured_read(settings, FALSE, &(CommandFolders){here, here, here});
    use_add_addresses(project, use);
    g_ptr_array_add(project->uses, use);
}

/* The operator's own mirror of a public registry serves the public packages. */
static gboolean is_mirror(const App *app, const char *registry, PackageEcosystem ecosystem)
{
    const char *mirror =
        settings_text(app->settings, ecosystem == PACKAGE_NPM ? "sources.npm_registry_url"
                                                              : "sources.pypi_index_url");
    g_autofree char *address = address_target(registry);
    size_t length =
        text_is_empty(mirror) ? 0 : strlen(mirror) - (g_str_has_suffix(mirror, "/") ? 1 : 0);
    return length > 0 && address && !strchr(registry, ' ') &&
           g_ascii_strncasecmp(address, mirror, length) == 0 && strchr("/", address[length]);
}

char *project_registry_for(Project *project, Use *user, const Package *package, const char *folder)
{
    const char *registry = package->registry;
    for (g_autofree char *here = g_strdup(folder); here;) {
        for (const FetchFile *kind = fetch_files; kind->name; kind++) {
            g_autofree char *path =
                kind->ecosystem == package->ecosystem ? path_join(here, kind->name) : NULL;
            const json_t *settings = path ? settings_in(project, path, kind) : NULL;
            if (settings && !user->is_ordinary && !user->is_ignored)
                pin_settings(project, path, settings);
            /* These make npm take another release than the one that would be judged. */
            user->fetches_unnamed |=
                user->kind == ITEM_SERVER && !package_is_fixed(package) &&
                (member_get(settings, "tag") || member_get(settings, "before"));
            if (json_object_size(settings) > 0 && !registry)
                registry = fetch_settings_registry(settings, package);
        }
        g_autofree char *left = here;
        here = *left ? path_parent(left) : NULL;
    }
    return registry && !is_mirror(project->app, registry, package->ecosystem)
               ? secrets_mask_text(project->secrets, registry)
               : NULL;
}
