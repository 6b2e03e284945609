#include "app/gate/project.h"

#include "base/text.h"
#include "formats/text_file.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_TEXT_BYTES (32 * MEBIBYTE)

static void use_free(Use *use)
{
    g_free(use->name);
    g_free(use->key);
    g_free(use->file);
    g_free(use->target);
    g_free(use->bridge);
    g_free(use->unread);
    g_free(use->tier);
    json_decref(use->pin);
    json_decref(use->server);
    g_clear_pointer(&use->findings, g_ptr_array_unref);
    g_free(use);
}

void project_free(Project *project)
{
    g_free(project->folder);
    g_free(project->root);
    g_ptr_array_unref(project->uses);
    g_ptr_array_unref(project->gaps);
    secrets_free(project->secrets);
    json_decref(project->installed);
    g_free(project);
}

Use *project_add(Project *project, UseKind kind, const char *file, const char *name, json_t *pin)
{
    Use *use = g_new(Use, 1);
    *use = (Use){kind, g_strdup(name), .file = g_strdup(file), .line = 1, .pin = pin};
    /* Escaped where it is not UTF-8, so that two files never share a key. */
    g_autofree char *place =
        g_utf8_validate(file, -1, NULL) ? g_strdup(file) : g_strescape(file, NULL);
    use->key = kind == USE_SKILL ? g_path_get_dirname(place) : g_strconcat(place, "#", name, NULL);
    g_ptr_array_add(project->uses, use);
    return use;
}

gboolean project_excludes(const Project *project, const char *path)
{
    for (size_t i = 0; i < json_array_size(project->excluded); i++) {
        const char *given = json_string_value(json_array_get(project->excluded, i));
        g_autofree char *pattern = g_canonicalize_filename(given, "/");
        g_autofree char *below = g_strconcat(pattern + 1, "/*", NULL);
        if (g_pattern_match_simple(pattern + 1, path) || g_pattern_match_simple(below, path))
            return TRUE;
    }
    return FALSE;
}

char *project_resolve(const Project *project, const char *path)
{
    g_autofree char *place = g_build_filename(project->root, path, NULL);
    g_autofree char *real = realpath(place, NULL);
    g_autofree char *inside = g_build_filename(project->root, "/", NULL);
    if (text_equal(real, project->root))
        return g_strdup("");
    return real && g_str_has_prefix(real, inside) ? g_strdup(real + strlen(inside)) : NULL;
}

char *project_file(const Project *project, const char *path, GError **error)
{
    g_autofree char *inner = project_resolve(project, path);
    g_autofree char *place = g_build_filename(project->folder, path, NULL);
    if (!inner)
        return fail_null(error, ERROR_INPUT, "it is missing, or leads outside the project");
    if (!g_file_test(place, G_FILE_TEST_IS_REGULAR))
        return fail_null(error, ERROR_INPUT, "it is not a regular file");
    return g_steal_pointer(&place);
}

char *project_text(Project *project, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *place = project_file(project, path, &error);
    char *text = place ? text_file_read(place, MAX_TEXT_BYTES, &error) : NULL;
    if (!text)
        gaps_add(project->gaps, path, "%s", error->message);
    return text;
}

static gboolean is_there(const Project *project, const char *path, GStatBuf *status)
{
    g_autofree char *place = g_build_filename(project->root, path, NULL);
    return g_lstat(place, status) == 0;
}

static gboolean is_manifest(const char *path, const char *name)
{
    return text_equal(name, "package.json") || text_equal(name, "pyproject.toml") ||
           (g_str_has_suffix(name, ".txt") &&
            g_regex_match_simple("(^|/)requirements([^/]*|/[^/]+)\\.txt$|[-_.]requirements\\.txt$",
                                 path, G_REGEX_RAW, 0));
}

/* The search for skills passes over node_modules, so a skill could otherwise be hidden by linking
 * to it there, or by giving it that name. */
static void note_hidden_skills(const Project *project, const char *path, gboolean is_link,
                               json_t *folders)
{
    GStatBuf status;
    g_autofree char *real = project_resolve(project, path);
    g_autofree char *inner = g_build_filename(path, is_link ? "." : "SKILL.md", NULL);
    if (real && strstr(real, "node_modules") && is_there(project, inner, &status) &&
        !json_list_has(folders, real))
        json_array_append_new(folders, json_text(real));
}

static void walk(Project *project, const char *folder, int depth, json_t *skill_folders)
{
    GStatBuf status;
    /* Asked for by name, since an editor would follow a link to .cursor or .vscode. */
    for (const McpConfigFile *kind = mcp_config_files; kind->path; kind++) {
        g_autofree char *path = g_build_filename(folder, kind->path, NULL);
        if (is_there(project, path, &status) && !project_excludes(project, path))
            project_read_servers(project, path, kind);
    }
    /* The search for skills reports the folders that are unreadable or too deep. */
    g_autofree char *place = g_build_filename(project->root, folder, NULL);
    g_autoptr(GDir) listing = depth <= SEARCH_MAX_DEPTH ? g_dir_open(place, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (text_equal(name, ".git") || text_equal(name, "site-packages") ||
            project_excludes(project, path) || !is_there(project, path, &status))
            continue;
        if (is_manifest(path, name) && !S_ISDIR(status.st_mode))
            project_read_packages(project, path);
        else if (S_ISLNK(status.st_mode) || text_equal(name, "node_modules"))
            note_hidden_skills(project, path, S_ISLNK(status.st_mode), skill_folders);
        else if (S_ISDIR(status.st_mode))
            walk(project, path, depth + 1, skill_folders);
    }
}

static int compare_uses(const void *a, const void *b)
{
    const Use *first = *(const Use *const *)a, *second = *(const Use *const *)b;
    return first->kind != second->kind ? (int)first->kind - (int)second->kind
                                       : strcmp(first->key, second->key);
}

static int compare_gaps(const void *a, const void *b)
{
    return strcmp((*(const Gap *const *)a)->file, (*(const Gap *const *)b)->file);
}

Project *project_read(const char *folder, const json_t *excluded, const Scanner *scanner,
                      GError **error)
{
    g_autofree char *root = realpath(folder, NULL);
    if (!root || !g_file_test(root, G_FILE_TEST_IS_DIR))
        return fail_null(error, ERROR_INPUT, "%s is not a folder", folder);
    Project *project = g_new(Project, 1);
    *project = (Project){
        .folder = g_strdup(folder),
        .root = g_steal_pointer(&root),
        .uses = g_ptr_array_new_with_free_func((GDestroyNotify)use_free),
        .gaps = gaps_new(),
        .secrets = secrets_new(),
        .excluded = excluded,
        .installed = json_object(),
    };
    g_autoptr(json_t) skill_folders = json_pack("[s]", "");
    walk(project, "", 0, skill_folders);
    project_read_skills(project, skill_folders, scanner);
    g_ptr_array_sort(project->uses, compare_uses);
    g_ptr_array_sort(project->gaps, compare_gaps);
    return project;
}
