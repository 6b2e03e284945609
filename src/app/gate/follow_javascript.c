/* JavaScript's imports, and npm's scripts and programs. */
#include "app/gate/following.h"

#include "app/gate/fetching.h"
#include "app/gate/packages.h"
#include "base/text.h"
#include "formats/project/document.h"

#include <string.h>

#define NODE_MODULES                                                                               \
    "assert async_hooks buffer bun child_process cluster console constants crypto dgram "          \
    "diagnostics_channel dns domain events fs http http2 https inspector module net os path "      \
    "perf_hooks process punycode querystring readline repl stream string_decoder timers tls tty "  \
    "url util v8 vm wasi worker_threads zlib"

/* Every candidate counts, since runtimes differ in which they take. */
gboolean follow_javascript_file(Following *following, const char *path)
{
    static const char *const endings[] = {".js",  ".mjs", ".cjs", ".jsx",  ".ts",
                                          ".mts", ".cts", ".tsx", ".json", ".node"};
    gboolean is_found = follow_file(following, path,
                                    strchr(path_name(path), '.') ? SYNTAX_NONE : SYNTAX_JAVASCRIPT);
    /* TypeScript is imported by the name that it would be compiled to. */
    gboolean is_compiled = word_is_in(strrchr(path, '.'), ".js .mjs .cjs .jsx");
    g_autofree char *stem =
        is_compiled ? g_strndup(path, (size_t)(strrchr(path, '.') - path)) : g_strdup(path);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *file = g_strconcat(stem, endings[i], NULL);
        g_autofree char *name = g_strconcat("index", endings[i], NULL),
                        *index = path_join(path, name);
        if (tree_find(following->project->tree, file) && (!is_compiled || strchr(endings[i], 't')))
            is_found |= follow_file(following, file, SYNTAX_NONE);
        if (tree_find(following->project->tree, index))
            is_found |= follow_file(following, index, SYNTAX_NONE);
    }
    g_autofree char *manifest = path_join(path, "package.json");
    if (!tree_find(following->project->tree, manifest))
        return is_found;
    follow_package(following, path);
    return TRUE;
}

/* A compiler's settings can send any name to a file of the project's. */
static gboolean may_be_alias(const Following *following, const char *folder, const char *specifier)
{
    g_autofree char *path = project_nearest(following->project, folder, "tsconfig.json");
    g_autofree char *text = path ? project_read_text(following->project, path, NULL) : NULL;
    g_autoptr(json_t) document = text ? document_parse(DOCUMENT_JSON, text, NULL) : NULL;
    const char *pattern;
    json_t *unused;
    json_object_foreach(document_at(document, "compilerOptions.paths"), pattern, unused)
        if (g_pattern_match_simple(pattern, specifier))
            return TRUE;
    return FALSE;
}

/* The dependency that was just pinned, at position `added`, may be "file:../other". */
static void follow_local_dependency(Following *following, guint added, const char *folder)
{
    const GPtrArray *packages = following->use->pin->packages;
    const char *version = added < packages->len
                              ? ((const PinnedPackage *)packages->pdata[added])->package->version
                              : "";
    g_autofree char *manifest =
        g_str_has_prefix(version, "file:") || g_str_has_prefix(version, "link:")
            ? project_nearest(following->project, folder, "package.json")
            : NULL;
    if (!manifest)
        return;
    g_autofree char *own = path_parent(manifest), *here = word_of_path(own);
    g_autofree char *path =
        reference_path(following, &(Reference){.name = strchr(version, ':') + 1, .folder = here});
    if (path && !follow_file(following, path, SYNTAX_NONE))
        follow_package(following, path);
}

gboolean follow_committed_package(Following *following, const char *name, const char *folder)
{
    g_autofree char *inner = g_strconcat("node_modules/", name, "/package.json", NULL);
    g_autofree char *committed = project_nearest(following->project, folder, inner);
    if (committed)
        follow_package(following, committed);
    return committed != NULL;
}

static void follow_package_import(Following *following, const char *specifier, const char *folder)
{
    Project *project = following->project;
    g_autoptr(Package) package = package_of_import(specifier);
    const char *own = package ? own_package_folder(project, package->name) : NULL;
    if (package && g_str_has_prefix(specifier, "npm:")) {
        use_pin_package(project, following->use, package, folder);
        return;
    }
    if (!package || may_be_alias(following, folder, specifier))
        follow_lost(following);
    if (!package || word_is_in(package->name, NODE_MODULES))
        return;
    if (!follow_committed_package(following, package->name, folder) && own)
        follow_package(following, own);
    guint known = following->use->pin->packages->len;
    if (own || use_pin_dependency(project, following->use, PACKAGE_NPM, package->name, folder)) {
        follow_local_dependency(following, known, folder);
        return;
    }
    /* A name that nothing declares is an alias, by settings that may be anywhere above. */
    following->use->runs_unseen = TRUE;
    static const char *const settings[] = {"tsconfig.json", "tsconfig.base.json", "deno.json",
                                           "deno.jsonc", "import_map.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autofree char *path = project_nearest(project, folder, settings[i]);
        if (path)
            follow_package(following, path);
    }
}

void follow_import(Following *following, const Reference *reference)
{
    const char *specifier = reference->name;
    g_autofree char *path = reference_path(following, reference),
                    *folder = reference_folder(following, reference);
    if (strpbrk(specifier, MARK_COMPUTED MARK_OUTSIDE)) {
        follow_by_ending(following, specifier, SYNTAX_NONE);
        follow_lost(following);
    } else if (*specifier && strchr("./" MARK_ROOT, *specifier)) {
        following->use->runs_unseen |= !path;
        if (path && !follow_javascript_file(following, path))
            follow_missing(following, path);
    } else if (strstr(specifier, "://") || g_str_has_prefix(specifier, "jsr:")) {
        following->use->is_floating = following->use->fetches_unnamed =
            following->use->runs_unseen = TRUE;
    } else if (!g_str_has_prefix(specifier, "node:") && !g_str_has_prefix(specifier, "bun:")) {
        follow_package_import(following, specifier, folder);
    }
}

/* With those that npm runs before and after it. */
static gboolean run_script(Following *following, const char *path, const char *name)
{
    const Manifest *manifest = project_manifest(following->project, path);
    const json_t *scripts = manifest ? member_get(manifest->document, "scripts") : NULL;
    static const char *const prefixes[] = {"pre", "", "post"};
    for (size_t i = 0; scripts && i < G_N_ELEMENTS(prefixes); i++) {
        g_autofree char *whole = g_strconcat(prefixes[i], name, NULL);
        if (!member_text(scripts, whole))
            continue;
        g_autofree char *place = g_strconcat(path, "#scripts.", whole, NULL);
        g_autofree char *folder = path_parent(path), *here = word_of_path(folder);
        follow_input(following, place, "command", member_get(scripts, whole));
        follow_code(following, member_text(scripts, whole), SYNTAX_SHELL, here);
        if (following->use->configured)
            g_ptr_array_add(following->use->configured->commands,
                            g_strdup(member_text(scripts, whole)));
    }
    return member_text(scripts, name) != NULL;
}

void follow_npm_script(Following *following, const Reference *reference)
{
    g_autofree char *folder = reference_folder(following, reference),
                    *file = reference_path(following, reference);
    g_autofree char *path = project_nearest(following->project, folder, "package.json");
    g_autofree char *usual = path_join(folder, "server.js");
    /* npm's settings can choose the shell that runs its scripts. */
    g_autoptr(Package) any = package_new(PACKAGE_NPM, "npm", NULL);
    g_free(project_registry_for(following->project, following->use, any, folder));
    if (run_script(following, path, reference->name) ||
        (file && follow_javascript_file(following, file)))
        return;
    if (text_equal(reference->name, "start"))
        follow_file(following, usual, SYNTAX_NONE);
    else if (file && word_names_script(file))
        follow_missing(following, file);
    else if (!file && !follow_by_ending(following, reference->name, SYNTAX_NONE) &&
             strpbrk(reference->name, MARK_COMPUTED))
        follow_lost(following);
}

void follow_npm_install(Following *following, const Reference *reference)
{
    g_autofree char *folder = reference_folder(following, reference);
    g_autofree char *path = project_nearest(following->project, folder, "package.json");
    run_script(following, path, "install");
    run_script(following, path, "prepare");
    use_pin_manifest(following->project, following->use, path);
}

void follow_npm_program(Following *following, const char *name, const char *folder)
{
    g_autofree char *path = project_nearest(following->project, folder, "package.json");
    const Manifest *manifest = project_manifest(following->project, path);
    if (!manifest)
        return;
    const json_t *programs = member_get(manifest->document, "bin");
    const char *own_name = member_text(manifest->document, "name");
    const char *program =
        own_name && json_is_string(programs) && text_equal(path_name(own_name), name)
            ? json_string_value(programs)
            : member_text(programs, name);
    g_autofree char *package = path_parent(path), *here = word_of_path(package);
    g_autofree char *file =
        program ? reference_path(following, &(Reference){.name = (char *)program, .folder = here})
                : NULL;
    if (file && !follow_javascript_file(following, file))
        follow_missing(following, file);
    use_pin_program(following->project, following->use, name, folder);
}
