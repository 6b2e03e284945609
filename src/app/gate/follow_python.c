/* Python's modules, and the programs that a pyproject.toml declares. */
#include "app/gate/following.h"

#include "app/gate/packages.h"
#include "base/text.h"

#include <string.h>

static gboolean follow_if_there(Following *following, const char *stem, const char *ending)
{
    g_autofree char *path = g_strconcat(stem, *stem || *ending != '/' ? ending : ending + 1, NULL);
    return tree_find(following->project->tree, path) && follow_file(following, path, SYNTAX_NONE);
}

/* Importing a.b runs a as well. */
static gboolean follow_below(Following *following, const char *root, char **names, gboolean is_main)
{
    g_autofree char *stem = g_strdup(root);
    gboolean is_found = FALSE;
    for (char **name = names; *name; name++) {
        g_autofree char *above = stem;
        stem = path_join(above, *name);
        is_found |= follow_if_there(following, stem, ".py");
        is_found |= follow_if_there(following, stem, "/__init__.py");
    }
    return (is_main && follow_if_there(following, stem, "/__main__.py")) || is_found;
}

/* Scripts widen their path in many ways, so each folder above counts as on it. */
static gboolean follow_from(Following *following, const char *folder, char **names,
                            gboolean is_main)
{
    g_autofree char *sources = path_join(folder, "src"), *above = path_parent(folder);
    gboolean is_found = follow_below(following, folder, names, is_main);
    is_found |= follow_below(following, sources, names, is_main);
    return (*folder && follow_from(following, above, names, is_main)) || is_found;
}

static gboolean follow_anywhere(Following *following, char **names)
{
    g_autofree char *stem = g_strjoinv("/", names);
    g_autofree char *module = g_strconcat(stem, ".py", NULL),
                    *package = g_strconcat(stem, "/__init__.py", NULL);
    gboolean is_found = follow_by_ending(following, module, SYNTAX_NONE);
    return follow_by_ending(following, package, SYNTAX_NONE) || is_found;
}

static gboolean follow_absolute(Following *following, const char *folder, char **names,
                                gboolean is_main)
{
    g_autofree char *current = word_path(following->where.folder);
    /* A module that a script has imported looks beside that script too. */
    g_tree_insert(following->python_roots, g_strdup(folder), NULL);
    gboolean is_found = follow_from(following, folder, names, is_main);
    if (current && !text_equal(current, folder) && !path_is_below(folder, current))
        is_found |= follow_from(following, current, names, is_main);
    for (GTreeNode *root = g_tree_node_first(following->python_roots); root;
         root = g_tree_node_next(root))
        is_found |= follow_below(following, g_tree_node_key(root), names, is_main);
    return is_found || (following->python_path_is_computed && follow_anywhere(following, names));
}

void follow_module(Following *following, const Reference *reference)
{
    if (strpbrk(reference->name, MARKS)) {
        follow_lost(following);
        return;
    }
    size_t dots = strspn(reference->name, ".");
    g_auto(GStrv) names = g_strsplit(reference->name + dots, ".", -1);
    g_autofree char *folder = reference_folder(following, reference);
    for (size_t up = 1; up < dots; up++) {
        g_autofree char *below = folder;
        folder = path_parent(below);
    }
    gboolean is_main = !following->where.script;
    if (dots > 0) {
        follow_if_there(following, folder, "/__init__.py");
        follow_below(following, folder, names, FALSE);
    } else if (*names && !follow_absolute(following, folder, names, is_main) &&
               reference->kind == REFERENCE_MODULE &&
               !use_pin_dependency(following->project, following->use, PACKAGE_PYPI, *names,
                                   folder) &&
               is_main && following->use->kind == ITEM_SERVER) {
        g_autofree char *namesake = g_strconcat("pypi:", *names, NULL);
        use_add_target(following->use, TARGET_NAMESAKE, namesake, NULL);
    }
}

/* Each tool has its own table of scripts, at its own depth. */
static gboolean has_script(const json_t *table, const char *name)
{
    const char *key;
    json_t *inner;
    json_object_foreach((json_t *)table, key, inner)
        if ((word_is_in(key, "scripts tasks") && member_get(inner, name)) ||
            has_script(inner, name))
            return TRUE;
    return FALSE;
}

void follow_python_program(Following *following, const char *name, const char *folder)
{
    g_autofree char *path = project_nearest(following->project, folder, "pyproject.toml");
    const Manifest *manifest = project_manifest(following->project, path);
    g_autofree char *pipfile = project_nearest(following->project, folder, "Pipfile");
    const Manifest *pipenvs = project_manifest(following->project, pipfile);
    /* Running it builds the package, or starts a line that may run any of its files. */
    if (manifest && has_script(manifest->document, name))
        follow_package(following, path);
    if (pipenvs && has_script(pipenvs->document, name))
        follow_package(following, pipfile);
    use_pin_dependency(following->project, following->use, PACKAGE_PYPI, name, folder);
}
