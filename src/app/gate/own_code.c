#include "app/gate/own_code.h"

#include "app/gate/file_sets.h"
#include "app/gate/following.h"
#include "app/gate/packages.h"
#include "base/text.h"
#include "base/text_map.h"
#include "formats/project/client_files.h"
#include "formats/project/declaring.h"
#include "formats/project/document.h"
#include "formats/project/imports.h"
#include "formats/project/tool_settings.h"
#include "formats/skills/content.h"

#include <string.h>

enum {
    /* Past so many files and pieces of code, the folder is pinned instead. */
    MAX_STEPS = 5000,
    /* A longer file of settings is pinned by its digest. */
    MAX_SHOWN_SETTINGS_BYTES = 8 * 1024,
};

#define MODULES "node_modules/"

static void follow_launch(Following *following, const Launch *launch);
static void follow_settings(Following *following, const char *path, const char *member);

static gboolean follow_pattern(Following *following, const char *pattern, gboolean only_scripts)
{
    g_autofree char *fixed = g_strndup(pattern, strcspn(pattern, "*?")),
                    *folder = path_parent(fixed);
    TreeRange range = tree_below(following->project->tree, folder);
    gboolean has_any = FALSE;
    for (const TreeFile *file = range.first; file < range.end; file++)
        if (path_matches(pattern, file->path) && (!only_scripts || word_names_script(file->path)))
            has_any |= follow_file(following, file->path, SYNTAX_NONE);
    return has_any;
}

static gboolean is_program(const Following *following, const char *path)
{
    g_autoptr(GBytes) bytes = tree_find(following->project->tree, path)
                                  ? project_file_content(following->project, path)
                                  : NULL;
    const char *text = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    size_t length = bytes ? g_bytes_get_size(bytes) : 0;
    return text && length > 2 &&
           (memcmp(text, "#!", 2) == 0 || content_kind(path, text, length) == CONTENT_PROGRAM);
}

/* Data that a script only names is left alone, since it changes without changing what runs. */
static void follow_mention(Following *following, const Reference *reference)
{
    g_autofree char *path = reference_path(following, reference);
    if (!word_names_script(reference->name)) {
        if (path && !strchr(path_name(path), '.') && is_program(following, path))
            follow_file(following, path, SYNTAX_NONE);
    } else if (path && strpbrk(path, "*?")) {
        follow_pattern(following, path, TRUE);
    } else if (!path || !follow_file(following, path, SYNTAX_NONE)) {
        follow_by_ending(following, reference->name, SYNTAX_NONE);
    }
}

/* Something that a package manager has put in place. */
static gboolean follow_installed(Following *following, const char *word, const char *folder)
{
    const char *modules = g_strrstr(word, MODULES);
    g_autoptr(Package) package = modules
                                     ? package_of_import(g_str_has_prefix(modules, MODULES ".bin/")
                                                             ? path_name(word)
                                                             : modules + strlen(MODULES))
                                     : NULL;
    if (package && !use_pin_dependency(following->project, following->use, PACKAGE_NPM,
                                       package->name, folder)) {
        g_autoptr(Package) bare = package_new(PACKAGE_NPM, package->name, NULL);
        use_pin_package(following->project, following->use, bare, folder);
    }
    gboolean is_in_environment = strstr(word, "venv/bin/") || strstr(word, "venv/Scripts/");
    if (is_in_environment)
        follow_python_program(following, path_name(word), folder);
    return package || is_in_environment;
}

static void follow_unplaced(Following *following, const Reference *reference, const char *word)
{
    gboolean is_found = strpbrk(word, MARK_OUTSIDE MARK_COMPUTED) &&
                        follow_by_ending(following, word, reference->language);
    if (!strpbrk(word, MARK_COMPUTED) && !(*word == *MARK_ROOT && strpbrk(word, MARK_OUTSIDE))) {
        following->use->runs_unseen |= !is_found && word_names_script(word);
        return;
    }
    g_autofree char *known = g_strndup(word, strcspn(word, MARK_OUTSIDE MARK_COMPUTED));
    g_autofree char *path = word_path(known);
    if (path && *path)
        follow_package(following, path);
    else if (!is_found)
        follow_lost(following);
}

/* macOS and Windows would find it. */
static gboolean follow_other_case(Following *following, const char *path, SyntaxLanguage language)
{
    TreeRange all = tree_below(following->project->tree, "");
    for (const TreeFile *file = all.first; word_names_script(path) && file < all.end; file++)
        if (g_ascii_strcasecmp(file->path, path) == 0)
            return follow_file(following, file->path, language);
    return FALSE;
}

/* A file of variables that is sourced can run commands too, and is then a script. */
static gboolean holds_only_values(const Following *following, const char *path)
{
    g_autofree char *text = project_read_text(following->project, path, NULL);
    return !text || g_regex_match_simple("\\A(?:[ \\t]*+(?:#.*+|(?:export "
                                         ")?\\w++=(?:\"[^\"`$\\\\]*+\"|'[^']*+'|[\\w@%+=:,./-]*+)[ "
                                         "\\t]*+)?+(?:\\n|\\z))*+\\z",
                                         text, 0, 0);
}

static void follow_run_file(Following *following, const Reference *reference)
{
    g_autofree char *word = word_join(reference->folder, reference->name);
    g_autofree char *path = reference_path(following, reference),
                    *folder = reference_folder(following, reference);
    gboolean is_installed = follow_installed(following, word, folder);
    if (!path) {
        if (!is_installed)
            follow_unplaced(following, reference, word);
        return;
    }
    if (document_syntax_of(path) == DOCUMENT_ASSIGNMENTS && holds_only_values(following, path)) {
        follow_settings(following, path, NULL);
        return;
    }
    TreeRange inside = tree_below(following->project->tree, path);
    gboolean is_node = reference->language >= SYNTAX_JAVASCRIPT;
    if (strstr(path, "venv/") && is_installed)
        return;
    if (follow_file(following, path, reference->language) ||
        (strpbrk(path, "*?") && follow_pattern(following, path, FALSE)))
        return;
    if (inside.first != inside.end)
        follow_package(following, path);
    else if (!is_installed && !(is_node && follow_javascript_file(following, path)) &&
             !follow_by_ending(following, reference->name, reference->language) &&
             !follow_other_case(following, path, reference->language))
        follow_missing(following, path);
}

/* Such a file names commands in order to forbid them. */
static gboolean lists_dangers(const char *path)
{
    return word_names_settings(path) || g_str_has_suffix(path, ".rules") ||
           g_str_has_suffix(path, "ignore");
}

/* With a `member`, only that part of the file counts. */
static void follow_settings(Following *following, const char *path, const char *member)
{
    g_autofree char *place = g_strjoin("#", path, member, NULL);
    g_autofree char *seen = g_strconcat("settings ", place, NULL);
    if (!path || !tree_find(following->project->tree, path) || word_names_script(path) ||
        g_tree_lookup_node(following->seen, seen))
        return;
    g_tree_insert(following->seen, g_steal_pointer(&seen), NULL);
    DocumentSyntax syntax = document_syntax_of(path);
    g_autofree char *text = project_read_text(following->project, path, NULL);
    gboolean holds_variables = syntax == DOCUMENT_ASSIGNMENTS ||
                               (syntax == DOCUMENT_PROSE && strstr(path_name(path), "env"));
    gboolean is_shown =
        text && (holds_variables || (syntax != DOCUMENT_PROSE &&
                                     (member || strlen(text) <= MAX_SHOWN_SETTINGS_BYTES)));
    g_autoptr(json_t) all =
        is_shown ? document_parse(holds_variables ? DOCUMENT_ASSIGNMENTS : syntax, text, NULL)
                 : NULL;
    json_t *document = member ? document_at(all, member) : all;
    if (!all)
        g_tree_insert(lists_dangers(path) ? following->data : following->files, g_strdup(path),
                      NULL);
    if (!document)
        return;
    follow_input(following, place, holds_variables ? "env" : "", document);
    g_autoptr(json_t) whole = json_pack("{sO}", holds_variables ? "env" : "settings", document);
    g_autoptr(Configured) configured = configured_read(whole, FALSE, &following->where);
    const char *service;
    json_t *each;
    json_object_foreach(member_get(document, "services"), service, each) {
        Package *image = member_text(each, "image")
                             ? package_parse(PACKAGE_IMAGE, member_text(each, "image"))
                             : NULL;
        if (image)
            g_ptr_array_add(configured->launch->packages, image);
    }
    follow_launch(following, configured->launch);
}

/* As many of the path's last names as the pattern has. */
static const char *tail_like(const char *path, const char *pattern)
{
    const char *tail = path_name(path);
    if (strchr(pattern, '/') && tail > path)
        for (tail--; tail > path && tail[-1] != '/';)
            tail--;
    return tail;
}

/* A tool looks for its settings above the folder that it starts in, and beside the files below. */
static void follow_tool(Following *following, const char *program, const char *folder)
{
    g_autofree char *seen = g_strjoin(" ", "tool", program, folder, NULL);
    if (g_tree_lookup_node(following->seen, seen))
        return;
    g_tree_insert(following->seen, g_steal_pointer(&seen), NULL);
    following->use->runs_unseen = TRUE;
    g_auto(GStrv) patterns = g_strsplit(tool_settings_of(program), " ", -1);
    TreeRange all = tree_below(following->project->tree, "");
    for (char **pattern = patterns; *pattern; pattern++) {
        const char *name = *pattern + (**pattern == '=');
        char *member = strchr(*pattern, '#');
        if (member)
            *member++ = '\0';
        for (const TreeFile *file = all.first; file < all.end; file++) {
            const char *tail = tail_like(file->path, name);
            if (file->is_installed || file->is_alias || !path_matches(name, tail))
                continue;
            g_autofree char *own =
                g_strndup(file->path, (size_t)(tail - file->path) - (tail > file->path));
            if (!path_is_below(file->path, folder) && !path_is_below(folder, own))
                continue;
            if (**pattern == '=')
                g_tree_insert(following->data, g_strdup(file->path), NULL);
            else if (word_names_script(file->path))
                follow_file(following, file->path, SYNTAX_NONE);
            else
                follow_settings(following, file->path, member);
        }
    }
}

/* A script's own settings lie beside it. At the top of a package, so does all that it works on. */
static void follow_data(Following *following, const Reference *reference)
{
    g_autofree char *script = following->where.script ? word_path(following->where.script) : NULL;
    g_autofree char *folder = script ? path_parent(script) : NULL;
    g_autofree char *name = g_ascii_strdown(path_name(reference->name), -1);
    g_autofree char *manifest = folder ? path_join(folder, "package.json") : NULL;
    if (!folder ||
        name_fits(name, "*state* *log.* *cache* *history* *session* *report* *result* *lock.* "
                        "package.json *.env") ||
        ((!*folder || tree_find(following->project->tree, manifest)) &&
         !name_fits(name, "config.* settings.* rules.* patterns.* allow* block* deny* polic*")))
        return;
    g_autofree char *beside = path_join(folder, path_name(reference->name));
    g_autofree char *from_script = reference_path(following, reference);
    g_autofree char *from_start =
        reference_path(following, &(Reference){.name = reference->name,
                                               .folder = (char *)following->where.folder});
    const char *const paths[] = {beside, from_script, from_start};
    size_t unused;
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        if (paths[i] && path_is_below(paths[i], folder) && !client_file_of(paths[i], &unused))
            g_tree_insert(following->data, g_strdup(paths[i]), NULL);
}

static void follow_search_path(Following *following, const Reference *reference)
{
    g_autofree char *path = reference_path(following, reference);
    TreeRange inside = path ? tree_below(following->project->tree, path) : (TreeRange){0};
    if (inside.first != inside.end && !strstr(path, "node_modules") && !strstr(path, "venv"))
        use_add_folder(following->project, following->use, path);
}

/* Any other file that stands for a package is its manifest. */
static gboolean is_archive_or_script(const char *path)
{
    return word_names_script(path) || word_is_in(strrchr(path, '.'), ".tgz .gz .tar .whl .zip");
}

static void follow_reference(Following *following, const Reference *reference)
{
    g_autofree char *folder = reference_folder(following, reference);
    g_autofree char *path = reference_path(following, reference);
    switch (reference->kind) {
    case REFERENCE_MENTION:
        follow_mention(following, reference);
        break;
    case REFERENCE_FILE:
        follow_run_file(following, reference);
        break;
    case REFERENCE_PROGRAM:
        follow_npm_program(following, reference->name, folder);
        follow_python_program(following, reference->name, folder);
        break;
    case REFERENCE_IMPORT:
        follow_import(following, reference);
        break;
    case REFERENCE_MODULE:
    case REFERENCE_APPLICATION:
        follow_module(following, reference);
        break;
    case REFERENCE_INLINE:
        /* A one-liner in a language that is not read is mostly a filter, and is pinned as it is. */
        if (reference->language != SYNTAX_NONE)
            follow_code(following, reference->name, reference->language, reference->folder);
        break;
    case REFERENCE_NPM_SCRIPT:
        follow_npm_script(following, reference);
        break;
    case REFERENCE_INSTALL:
        follow_npm_install(following, reference);
        break;
    case REFERENCE_REQUIREMENTS:
        use_pin_manifest(following->project, following->use, path);
        break;
    case REFERENCE_PACKAGE:
        if (path && (!follow_file(following, path, SYNTAX_NONE) || !is_archive_or_script(path)))
            follow_package(following, path);
        else if (!path)
            follow_run_file(following, reference);
        break;
    case REFERENCE_SEARCH_PATH:
        follow_search_path(following, reference);
        break;
    case REFERENCE_SETTINGS:
    case REFERENCE_ARGUMENT:
        follow_settings(following, path, NULL);
        break;
    case REFERENCE_DATA:
        follow_data(following, reference);
        break;
    case REFERENCE_NAMED:
        if (path && tree_find(following->project->tree, path))
            follow_file(following, path, SYNTAX_NONE);
        break;
    case REFERENCE_TOOL:
        follow_tool(following, reference->name, folder);
        break;
    }
}

static void note_python_path(Following *following, const char *value)
{
    following->python_path_is_computed |= value && strpbrk(value, MARK_COMPUTED);
    g_auto(GStrv) parts = g_strsplit_set(value ? value : "", ":;", -1);
    for (char **part = parts; *part; part++) {
        char *root = reference_path(
            following, &(Reference){.name = *part, .folder = (char *)following->where.folder});
        if (root)
            g_tree_insert(following->python_roots, root, NULL);
    }
}

static void follow_launch(Following *following, const Launch *launch)
{
    Use *use = following->use;
    g_autofree char *folder =
        reference_folder(following, &(Reference){.folder = (char *)following->where.folder});
    note_python_path(following, member_text(launch->variables, "PYTHONPATH"));
    for (guint i = 0; i < launch->packages->len; i++) {
        const Package *package = launch->packages->pdata[i];
        use_pin_package(following->project, use, package, folder);
        if (package->ecosystem == PACKAGE_NPM)
            follow_committed_package(following, package->name, folder);
    }
    use->is_floating |= launch->is_floating;
    use->runs_unseen |= launch->is_floating;
    use->fetches_unnamed |= launch->is_floating;
    following->climbs = launch->climbs;
    if (launch->is_open)
        follow_lost(following);
    const char *outer_folder = following->where.folder;
    for (guint i = 0; i < launch->references->len; i++) {
        const Reference *reference = &g_array_index(launch->references, Reference, i);
        /* What a command runs starts where the command did; what a file imports does not move. */
        gboolean moves =
            reference->kind == REFERENCE_FILE || reference->kind == REFERENCE_NPM_SCRIPT ||
            (reference->kind == REFERENCE_MODULE && reference->language == SYNTAX_PYTHON);
        following->where.folder = moves ? reference->folder : outer_folder;
        follow_reference(following, reference);
    }
    following->where.folder = outer_folder;
}

/* A file is read once for all the uses that run it in the same way. */
static const Launch *launch_of_file(Following *following, const Step *step)
{
    const CommandFolders *where = &following->where;
    g_autofree char *key = g_strdup_printf("%d %s %s %s %s", step->language, step->path,
                                           where->folder, where->plugin, where->workspace);
    Launch *launch = g_tree_lookup(following->project->scripts, key);
    if (launch)
        return launch;
    launch = launch_new();
    g_tree_insert(following->project->scripts, g_steal_pointer(&key), launch);
    g_autoptr(GBytes) bytes = project_file_content(following->project, step->path);
    size_t length = bytes ? g_bytes_get_size(bytes) : 0;
    g_autofree char *text =
        length ? g_strndup(g_bytes_get_data(bytes, NULL), length) : g_strdup("");
    gboolean is_data =
        document_syntax_of(step->path) != DOCUMENT_PROSE && step->language == SYNTAX_NONE;
    if (is_data || (bytes && content_kind(step->path, text, length) != CONTENT_TEXT))
        return launch;
    SyntaxLanguage language = syntax_of_file(step->path, text, length);
    /* An interpreter takes no notice of a file's name, and a shell runs a file without a shebang.
     */
    if (step->language != SYNTAX_NONE &&
        !(step->language >= SYNTAX_JAVASCRIPT && language >= SYNTAX_JAVASCRIPT))
        language = step->language;
    else if (language == SYNTAX_NONE && !g_str_has_prefix(text, "#!") &&
             !word_names_script(step->path))
        language = SYNTAX_SHELL;
    launch->is_open = !bytes || strlen(text) != length || length > MAX_FOLLOWED_BYTES;
    launch->climbs = strstr(text, "../") || strstr(text, "..\\") || strstr(text, "'..'") ||
                     strstr(text, "\"..\"") || strstr(text, ".parent.parent") ||
                     strstr(text, ".parents[");
    if (length <= MAX_FOLLOWED_BYTES)
        analysis_read_imports(following->project->analysis, launch, language, text, where);
    return launch;
}

static void step_free(Step *step)
{
    g_free(step->path);
    g_free(step->code);
    g_free(step->folder);
    g_free(step);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Step, step_free)

static void take_steps(Following *following, const CommandFolders *start)
{
    for (guint taken = 0; !g_queue_is_empty(&following->waiting); taken++) {
        g_autoptr(Step) step = g_queue_pop_head(&following->waiting);
        g_autofree char *script = step->path ? word_of_path(step->path) : NULL;
        following->where = (CommandFolders){step->folder, start->workspace, start->plugin, script};
        g_autoptr(Launch) inline_code = step->path ? NULL : launch_new();
        if (taken >= MAX_STEPS) {
            follow_lost(following);
            continue;
        }
        /* uv keeps a script's own lock beside it. */
        if (step->path && g_str_has_suffix(step->path, ".py"))
            g_tree_insert(following->data, g_strconcat(step->path, ".lock", NULL), NULL);
        if (inline_code)
            imports_read(inline_code, step->language, step->code, &following->where);
        follow_launch(following, inline_code ? inline_code : launch_of_file(following, step));
    }
    following->where = *start;
}

void use_follow(Project *project, Use *use, const Launch *launch, const CommandFolders *where)
{
    g_autoptr(GTree) files = text_map_new(NULL), data = text_map_new(NULL),
                     seen = text_map_new(NULL), roots = text_map_new(NULL);
    Following following = {project, use, files, data, seen, G_QUEUE_INIT, roots, .where = *where};
    follow_launch(&following, launch);
    take_steps(&following, where);
    /* A skill's own files are pinned with it. */
    g_autofree char *own = use->kind == ITEM_SKILL ? path_parent(use->file) : NULL;
    TreeRange range = own ? tree_below(project->tree, own) : (TreeRange){0};
    for (const TreeFile *file = range.first; file != range.end; file++) {
        g_tree_remove(files, file->path);
        g_tree_remove(data, file->path);
    }
    use_add_files(project, use, files);
    use_add_data(project, use, data);
}

void project_follow_preloads(Project *project)
{
    for (guint i = 0; i < project->uses->len; i++) {
        Use *use = project->uses->pdata[i];
        const json_t *preloaded = text_equal(path_name(use->file), "bunfig.toml")
                                      ? member_get(use->pin->config, "preload")
                                      : NULL;
        if (!preloaded)
            continue;
        g_autofree char *folder = path_parent(use->file), *here = word_of_path(folder);
        g_autoptr(Launch) launch = launch_new();
        for (size_t j = 0; j < MAX(json_array_size(preloaded), 1); j++) {
            const char *name = json_string_value(
                json_is_array(preloaded) ? json_array_get(preloaded, j) : preloaded);
            if (name)
                launch_add_reference(launch, REFERENCE_IMPORT, name, here, SYNTAX_NONE);
        }
        use_follow(project, use, launch, &(CommandFolders){here, here, here});
    }
}
