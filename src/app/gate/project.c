#include "app/gate/project.h"

#include "base/text_map.h"
#include "formats/skills/content.h"
#include "formats/skills/member.h"
#include "formats/text_file.h"

#include <string.h>

#define MAX_TEXT_BYTES (32 * MEBIBYTE)

static void file_set_free(FileSet *set)
{
    g_free(set->folder);
    g_ptr_array_unref(set->paths);
    g_ptr_array_unref(set->bundles);
    g_tree_unref(set->digests);
    g_clear_pointer(&set->scan, skill_scan_free);
    g_free(set->unread);
    g_free(set);
}

static void copies_free(GArray *copies)
{
    if (copies)
        g_array_unref(copies);
}

static void json_free(json_t *value)
{
    json_decref(value);
}

Project *project_new(const App *app, const Analysis *analysis, Tree *tree)
{
    Project *project = g_new(Project, 1);
    *project = (Project){
        .app = app,
        .analysis = analysis,
        .tree = tree,
        .uses = g_ptr_array_new_with_free_func((GDestroyNotify)use_free),
        .gaps = gaps_new(),
        .excluded = g_ptr_array_new_with_free_func(g_free),
        .secrets = secrets_new(),
        .manifests = text_map_new((GDestroyNotify)manifest_free),
        .installed = text_map_new((GDestroyNotify)copies_free),
        .fetch_settings = text_map_new((GDestroyNotify)json_free),
        .scripts = text_map_new((GDestroyNotify)launch_free),
        .file_sets = text_map_new((GDestroyNotify)file_set_free),
        .plugin_folders = text_map_new(NULL),
    };
    return project;
}

void project_free(Project *project)
{
    if (!project)
        return;
    GTree *const maps[] = {project->manifests, project->installed,     project->fetch_settings,
                           project->scripts,   project->file_sets,     project->own_packages,
                           project->patches,   project->plugin_folders};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        if (maps[i])
            g_tree_unref(maps[i]);
    g_ptr_array_unref(project->uses);
    g_ptr_array_unref(project->gaps);
    g_ptr_array_unref(project->excluded);
    secrets_free(project->secrets);
    tree_free(project->tree);
    g_free(project);
}

void project_exclude(Project *project, const char *pattern)
{
    g_autofree char *absolute = g_canonicalize_filename(pattern, "/");
    g_ptr_array_add(project->excluded, g_strdup(absolute + 1));
}

gboolean project_excludes(const Project *project, const char *path)
{
    for (guint i = 0; i < project->excluded->len; i++) {
        g_autofree char *below = g_strconcat(project->excluded->pdata[i], "/*", NULL);
        if (g_pattern_match_simple(project->excluded->pdata[i], path) ||
            g_pattern_match_simple(below, path))
            return TRUE;
    }
    return FALSE;
}

gboolean project_heeds(const Project *project, const TreeFile *file)
{
    return !file->is_installed && !project_excludes(project, file->path);
}

gboolean project_has_skill_at(const Project *project, const TreeFile *file)
{
    return is_manifest_name(path_name(file->path)) && !file->is_alias &&
           project_heeds(project, file);
}

/* Takes `text`. */
static char *without_crlf(char *text)
{
    g_autoptr(GBytes) given = g_bytes_new_take(text, strlen(text)),
                      plain = content_without_crlf(given);
    return g_strndup(g_bytes_get_data(plain, NULL), g_bytes_get_size(plain));
}

char *project_read_text(const Project *project, const char *path, GError **error)
{
    g_autofree char *place = tree_place(project->tree, path, error);
    g_autoptr(GError) fault = NULL;
    char *text =
        place ? text_file_read_as(place, project->app->encoding, MAX_TEXT_BYTES, &fault) : NULL;
    if (!fault)
        return text && strchr(text, '\r') ? without_crlf(text) : text;
    g_autoptr(GString) message = g_string_new(fault->message);
    g_string_replace(message, place, path, 0);
    return fail_null(error, ERROR_INPUT, "%s", message->str);
}

char *project_text(Project *project, const char *path)
{
    g_autoptr(GError) error = NULL;
    char *text = project_read_text(project, path, &error);
    if (!text)
        gaps_add(project->gaps, path, "%s", error->message);
    return text;
}

const Manifest *project_manifest(Project *project, const char *path)
{
    GTreeNode *known = path ? g_tree_lookup_node(project->manifests, path) : NULL;
    if (known || !path || !tree_find(project->tree, path))
        return known ? g_tree_node_value(known) : NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = project_read_text(project, path, &error);
    Manifest *manifest = text ? manifest_read(path, text, &error) : NULL;
    if (!manifest)
        gaps_add(project->gaps, path, "%s", error->message);
    g_tree_insert(project->manifests, g_strdup(path), manifest);
    return manifest;
}

char *project_nearest(const Project *project, const char *folder, const char *name)
{
    g_autofree char *path = path_join(folder, name), *above = path_parent(folder);
    if (tree_find(project->tree, path))
        return g_steal_pointer(&path);
    return *folder ? project_nearest(project, above, name) : NULL;
}
