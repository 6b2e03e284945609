#include "app/gate/following.h"

#include "app/gate/file_sets.h"
#include "base/text.h"
#include "base/text_map.h"
#include "formats/project/client_files.h"

#include <string.h>

static gboolean is_new_step(Following *following, const Step *step)
{
    g_autofree char *key = g_strdup_printf("%d %s %s", step->language, step->folder,
                                           step->path ? step->path : digest_text(step->code).hex);
    if (g_tree_lookup_node(following->seen, key))
        return FALSE;
    g_tree_insert(following->seen, g_steal_pointer(&key), NULL);
    return TRUE;
}

static void add_step(Following *following, const char *path, const char *code,
                     SyntaxLanguage language, const char *folder)
{
    if (!is_new_step(following, &(Step){(char *)path, (char *)code, (char *)folder, language}))
        return;
    Step *step = g_new(Step, 1);
    *step = (Step){g_strdup(path), g_strdup(code), g_strdup(folder), language};
    g_queue_push_tail(&following->waiting, step);
}

gboolean follow_file(Following *following, const char *path, SyntaxLanguage language)
{
    const Tree *tree = following->project->tree;
    const TreeFile *file = tree_find(tree, path);
    g_autofree char *real =
        !file || file->is_link || file->is_alias ? tree_resolve(tree, path) : NULL;
    if (real)
        file = tree_find(tree, real);
    if (!file)
        return FALSE;
    g_tree_insert(following->files, g_strdup(file->path), NULL);
    add_step(following, file->path, NULL, language, following->where.folder);
    return TRUE;
}

void follow_code(Following *following, const char *code, SyntaxLanguage language,
                 const char *folder)
{
    add_step(following, NULL, code, language, folder);
}

static gboolean has_manifest(const Project *project, const char *folder)
{
    static const char *const names[] = {
        "package.json", "pyproject.toml",   "setup.py", "Pipfile",       "Cargo.toml",
        "go.mod",       "deno.json",        "Gemfile",  "composer.json", "pom.xml",
        "build.gradle", "build.gradle.kts", "SKILL.md"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = path_join(folder, names[i]);
        if (tree_find(project->tree, path))
            return TRUE;
    }
    return FALSE;
}

/* The nearest that has a manifest, is a plugin or a client's own, or is the workspace. */
static char *package_around(const Following *following, const char *path)
{
    g_autofree char *word = word_of_path(path), *above = path_parent(path);
    gboolean is_top = !*path || has_manifest(following->project, path) ||
                      client_owns_folder(path_name(path)) ||
                      g_tree_lookup_node(following->project->plugin_folders, path) ||
                      text_equal(word, following->where.workspace);
    return is_top ? g_strdup(path) : package_around(following, above);
}

/* The packages beside it that its manifest takes by their paths. */
static void add_neighbours(Following *following, const char *folder)
{
    static const char *const names[] = {"package.json", "pyproject.toml", "Cargo.toml", "go.mod"};
    g_autofree char *here = word_of_path(folder);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *manifest = path_join(folder, names[i]);
        g_autofree char *text = tree_find(following->project->tree, manifest)
                                    ? project_read_text(following->project, manifest, NULL)
                                    : NULL;
        for (const char *at = text; at && (at = strstr(at, "../")); at += strcspn(at, "\"' \n")) {
            g_autofree char *name = g_strndup(at, strcspn(at, "\"' \n")),
                            *word = word_join(here, name), *path = word_path(word);
            if (path && !path_is_below(folder, path) && has_manifest(following->project, path))
                follow_package(following, path);
        }
    }
}

const char *own_package_folder(Project *project, const char *name)
{
    if (!project->own_packages) {
        project->own_packages = text_map_new(g_free);
        g_autoptr(GPtrArray) paths = tree_ending_in(project->tree, "package.json");
        for (guint i = 0; i < paths->len; i++) {
            const Manifest *manifest = project_excludes(project, paths->pdata[i])
                                           ? NULL
                                           : project_manifest(project, paths->pdata[i]);
            const char *own = manifest ? member_text(manifest->document, "name") : NULL;
            if (own)
                g_tree_insert(project->own_packages, g_strdup(own), path_parent(paths->pdata[i]));
        }
    }
    return g_tree_lookup(project->own_packages, name);
}

static void add_package_folder(Following *following, const char *folder)
{
    Project *project = following->project;
    g_autofree char *own =
        following->use->kind == ITEM_SKILL ? path_parent(following->use->file) : NULL;
    /* What is around a skill is what its scripts work on, and no package of theirs. */
    g_autofree char *workspace = word_path(following->where.workspace);
    gboolean is_around = own && text_equal(workspace, own) && path_is_below(own, folder);
    if (text_equal(folder, own) || is_around || !use_add_folder(project, following->use, folder))
        return;
    g_autofree char *path = path_join(folder, "package.json");
    const Manifest *manifest = project_manifest(project, path);
    for (guint i = 0; manifest && i < manifest->packages->len; i++) {
        const char *other =
            own_package_folder(project, ((const Package *)manifest->packages->pdata[i])->name);
        if (other)
            add_package_folder(following, other);
    }
    add_neighbours(following, folder);
}

void follow_package(Following *following, const char *path)
{
    g_autofree char *folder = package_around(following, path);
    add_package_folder(following, folder);
}

void follow_lost(Following *following)
{
    const CommandFolders *where = &following->where;
    gboolean is_in_plugin = strlen(where->plugin) > strlen(where->workspace);
    g_autofree char *path = word_path(where->script  ? where->script
                                      : is_in_plugin ? where->plugin
                                                     : where->folder);
    if (!following->use->lost_in && where->script)
        following->use->lost_in = g_strdup(path);
    g_autofree char *workspace = word_path(where->workspace);
    g_autofree char *folder = package_around(following, path ? path : workspace);
    /* A client's folder is no package, so code that climbs out of it may run any of the project. */
    g_autofree char *above = path_parent(folder);
    follow_package(following,
                   following->climbs && client_owns_folder(path_name(folder)) ? above : folder);
}

void follow_missing(Following *following, const char *path)
{
    g_autofree char *folder = package_around(following, path);
    following->use->runs_unseen = TRUE;
    if (has_manifest(following->project, folder))
        add_package_folder(following, folder);
}

gboolean follow_by_ending(Following *following, const char *word, SyntaxLanguage language)
{
    const char *tail = word + strlen(word);
    while (tail > word && !strchr(MARKS, tail[-1]))
        tail--;
    /* The name that a mark runs into is not whole. */
    if (tail > word && !(tail = strchr(tail, '/')))
        return FALSE;
    g_autofree char *absolute = g_canonicalize_filename(tail, "/");
    g_autoptr(GPtrArray) paths =
        tree_ending_in(following->project->tree, absolute + strspn(absolute, "/"));
    if (paths->len == 0)
        return FALSE;
    /* A common name belongs to the nearest package that has it. */
    g_autofree char *from =
        word_path(following->where.script ? following->where.script : following->where.plugin);
    g_autofree char *package = package_around(following, from ? from : "");
    guint near = 0;
    for (guint i = 0; i < paths->len; i++)
        near += path_is_below(paths->pdata[i], package) &&
                follow_file(following, paths->pdata[i], language);
    g_autofree char *around = path_parent(package);
    for (guint i = 0, own = near; own == 0 && following->climbs && i < paths->len; i++)
        near += path_is_below(paths->pdata[i], around) &&
                follow_file(following, paths->pdata[i], language);
    for (guint i = 0; near == 0 && strchr(absolute + 1, '/') && i < paths->len; i++)
        follow_file(following, paths->pdata[i], language);
    return near > 0 || (strchr(absolute + 1, '/') && paths->len > 0);
}

char *reference_path(const Following *following, const Reference *reference)
{
    g_autofree char *word = word_join(reference->folder, reference->name);
    const char *root = following->project->tree->root;
    g_autofree char *within =
        path_is_below(word, root) ? g_strconcat(MARK_ROOT, word + strlen(root), NULL) : NULL;
    return word_path(within ? within : word);
}

char *reference_folder(const Following *following, const Reference *reference)
{
    char *folder = word_path(reference->folder);
    return folder ? folder : word_path(following->where.workspace);
}

void follow_input(Following *following, const char *place, const char *member, const json_t *value)
{
    Pin *pin = following->use->pin;
    g_autofree char *key = path_as_key(place);
    if (!pin->inputs)
        pin->inputs = json_object();
    member_set(
        pin->inputs, key,
        secrets_mask_config(following->project->secrets, following->use->name, member, value));
}
