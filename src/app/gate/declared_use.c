#include "app/gate/declared_use.h"

#include "app/company/launch_targets.h"
#include "app/gate/file_sets.h"
#include "app/gate/own_code.h"
#include "app/gate/related.h"
#include "base/text.h"
#include "formats/project/server.h"
#include "rules/company/naming.h"

#include <string.h>

static Use *add_use(Project *project, ItemKind kind, const DeclaringFile *source, const char *name,
                    const char *label)
{
    Use *use = use_new(kind, source->file->path, name, label);
    use->is_ignored = source->file->is_ignored;
    use->row = *source->row;
    use->line = name_lines_find(source->lines, name);
    g_ptr_array_add(project->uses, use);
    return use;
}

/* The package that a launch is for: the last that a launcher runs, past any wrappers. */
static const Package *main_package(const Launch *launch)
{
    return launch->main                ? launch->main
           : launch->packages->len > 0 ? launch->packages->pdata[0]
                                       : NULL;
}

static void put_first(Use *use, const Package *main)
{
    GPtrArray *packages = use->pin->packages;
    for (guint i = 0; i < packages->len; i++) {
        if (!text_equal(((const PinnedPackage *)packages->pdata[i])->package->name, main->name))
            continue;
        g_ptr_array_insert(packages, 0, g_ptr_array_steal_index(packages, i));
        break;
    }
    /* Its targets are made again, in the new order. */
    g_autoptr(GPtrArray) before = use->targets;
    use->targets = targets_new();
    if (packages->len > 0)
        use_add_package_targets(use, packages->pdata[0], TARGET_OWN);
    for (guint i = 0; i < before->len; i++) {
        const Target *target = before->pdata[i];
        Target *again = use_add_target(use, target->role, target->text, target->name);
        if (again)
            again->package = target->package;
    }
}

/* A program that is installed on the machine is most likely the package of its name. */
static void add_namesakes(Use *use, const char *command)
{
    g_autofree char *name = word_program(command);
    g_autoptr(Package) package = package_parse(PACKAGE_NPM, name);
    for (int ecosystem = PACKAGE_NPM;
         package && !launch_begins_command(name) && ecosystem <= PACKAGE_PYPI; ecosystem++) {
        g_autofree char *target =
            g_strconcat(package_ecosystem_name((PackageEcosystem)ecosystem), ":", name, NULL);
        use_add_target(use, TARGET_NAMESAKE, target, NULL);
    }
}

static void describe_server(Project *project, Use *use, json_t *server, const CommandFolders *where)
{
    const Launch *launch = use->configured->launch;
    g_autofree char *url = server_url(server) ? word_expand(server_url(server), where) : NULL;
    g_auto(GStrv) words = server_words(use->pin->config);
    if (url)
        use->server = json_incref(server);
    else if (text_is_web_url(launch->bridged))
        use->server = json_pack("{s:o}", "url", json_text(launch->bridged));
    /* The guard needs the tools in the lock. */
    use->is_bridged = !url && use->server && guarded_command(words) == words;
    use_add_address(project, use, TARGET_OWN, url ? url : launch->bridged);
    if (!use_own_target(use) && main_package(launch))
        put_first(use, main_package(launch));
    g_autofree char *command = command_target((const char *const *)guarded_command(words));
    if (!use_own_target(use) && !launch->bridged && launch->packages->len == 0)
        use_add_target(use, TARGET_OWN, command, NULL);

    if (!url && use->pin->packages->len == 0 && use->file_sets->len == 0) {
        use->runs_unseen = TRUE;
        if (member_text(server, "command"))
            add_namesakes(use, member_text(server, "command"));
    }
}

/* One that is not in the project: an npm module, a marketplace's source, or one that is enabled. */
static void describe_plugin(Project *project, Use *use, const json_t *config,
                            const CommandFolders *where)
{
    const json_t *source = member_get(config, "source");
    const char *module = member_text(config, "module"), *name = member_text(source, "package");
    g_autoptr(Package) package =
        module ? package_parse(PACKAGE_NPM, module)
        : name ? package_new(PACKAGE_NPM, name, member_text(source, "version"))
               : NULL;
    Launch *launch = use->configured->launch;
    if (package) {
        package->registry = g_strdup(member_text(source, "registry"));
        g_ptr_array_add(launch->packages, g_steal_pointer(&package));
    } else if (module) {
        launch_add_reference(launch, REFERENCE_IMPORT,
                             module + (g_str_has_prefix(module, "file://") ? strlen("file://") : 0),
                             where->folder, SYNTAX_NONE);
    } else if (member_is_true(config, "enabled") || source) {
        const char *address =
            member_text(source, "url") ? member_text(source, "url") : json_string_value(source);
        const char *repo = member_text(source, "repo") ? member_text(source, "repo") : address;
        g_autofree char *url = repo && !strstr(repo, "://")
                                   ? g_strconcat("https://github.com/", repo, NULL)
                                   : g_strdup(repo);
        use_add_address(project, use, TARGET_RELATED, url);
        g_autofree char *named = g_strconcat(KEY_PLUGIN, use->name, NULL);
        use_add_target(use, TARGET_OWN, source ? NULL : named, NULL);
        use->runs_unseen = TRUE;
        use->is_floating = !member_get(source, "sha") && !member_get(source, "sha256");
    }
}

/* What makes two declarations one thing. Clients differ in the rest of their words for it. */
static char *identity_of(const Use *use, const Project *project, const TreeFile *file)
{
    const json_t *config = use->pin->config;
    g_autofree char *real = use->kind != ITEM_INSTRUCTIONS ? NULL
                            : file->is_link || file->is_alias || project->tree->home_places
                                ? tree_resolve(project->tree, use->file)
                                : g_strdup(use->file);
    if (use->kind != ITEM_SERVER)
        return real ? g_strconcat("instructions ", real, NULL) : NULL;
    g_autoptr(json_t) launch = json_pack("[s? O? s?]", member_text(config, "command"),
                                         member_get(config, "args"), server_url(config));
    g_autofree char *name = g_utf8_casefold(use->name, -1);
    GString *identity = g_string_new(NULL);
    g_string_printf(identity, "server %s %s", digest_json(launch).hex, name);
    for (guint i = 0; i < use->file_sets->len; i++)
        g_string_append_printf(identity, " %p", use->file_sets->pdata[i]);
    return g_string_free(identity, FALSE);
}

static void follow(Project *project, Use *use, const Declaration *declaration,
                   const DeclaringFile *source)
{
    g_autofree char *here = word_of_path(source->workspace);
    /* A plugin's commands run in the project that uses it, which may be this one. */
    gboolean is_plugins = g_tree_lookup_node(project->plugin_folders, source->workspace) != NULL;
    CommandFolders where = {here, is_plugins ? MARK_ROOT : here, here};
    use->configured = configured_read(declaration->config, use->kind == ITEM_SERVER, &where);
    if (use->kind == ITEM_PLUGIN && !declaration->plugin && source->row->holds != HOLDS_PLUGIN)
        describe_plugin(project, use, declaration->config, &where);
    use_follow(project, use, use->configured->launch, &where);
    g_autofree char *named = g_strconcat(KEY_PLUGIN, use->name, NULL);
    if (use->kind == ITEM_PLUGIN && (declaration->plugin || source->row->holds == HOLDS_PLUGIN))
        use_add_target(use, TARGET_RELATED, named, NULL);
    if (use->kind == ITEM_SERVER)
        describe_server(project, use, declaration->config, &where);
    use_add_addresses(project, use);
}

Use *project_add_declared(Project *project, const Declaration *declaration,
                          const DeclaringFile *source)
{
    Use *use = add_use(project, declaration->kind, source, declaration->name, declaration->label);
    use->pin->config = secrets_mask_config(project->secrets, use->name, "", declaration->config);
    follow(project, use, declaration, source);
    use->file_is_prose = source->prose && !*source->prose;
    if (source->prose)
        g_string_append(use->configured->prose, source->prose);
    use->identity = identity_of(use, project, source->file);
    return use;
}

void project_add_program(Project *project, const DeclaringFile *source)
{
    const char *path = source->file->path;
    ClientFileRole holds = source->row->holds;
    g_autofree char *name =
        g_strndup(path_name(path),
                  holds == HOLDS_HOOK_PROGRAM ? strcspn(path_name(path), ".") : strlen(path));
    Use *use = add_use(project,
                       holds == HOLDS_HOOK_PROGRAM     ? ITEM_HOOK
                       : holds == HOLDS_PLUGIN_PROGRAM ? ITEM_PLUGIN
                                                       : ITEM_SETTING,
                       source, name, holds == HOLDS_PLUGIN_PROGRAM ? NULL : name);
    g_autofree char *here = word_of_path(source->workspace), *file = word_of_path(path);
    g_autoptr(Launch) launch = launch_new();
    launch_add_reference(launch,
                         holds == HOLDS_PERMISSION_RULES ? REFERENCE_SETTINGS : REFERENCE_FILE,
                         file, here, SYNTAX_NONE);
    use_follow(project, use, launch, &(CommandFolders){here, here, here});
}

/* Only a script that names a way out of the skill is worth parsing here. */
static void refer_to_scripts(const Project *project, Launch *launch, const char *folder,
                             const char *here)
{
    TreeRange range = tree_below(project->tree, folder);
    for (const TreeFile *file = range.first; file < range.end; file++) {
        g_autoptr(GBytes) bytes = syntax_of_name(file->path) != SYNTAX_NONE && !file->is_ignored &&
                                          !strstr(file->path, "node_modules/")
                                      ? project_file_content(project, file->path)
                                      : NULL;
        const char *text = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
        size_t length = bytes ? g_bytes_get_size(bytes) : 0;
        g_autofree char *word = word_of_path(file->path);
        if (text && (memmem(text, length, "../..", strlen("../..")) ||
                     memmem(text, length, "sys.path", strlen("sys.path")) ||
                     memmem(text, length, "PLUGIN_ROOT", strlen("PLUGIN_ROOT")) ||
                     (!strchr(file->path + strlen(folder) + 1, '/') &&
                      memmem(text, length, "../", strlen("../")))))
            launch_add_reference(launch, REFERENCE_FILE, word, here, SYNTAX_NONE);
    }
}

void project_add_skill(Project *project, const TreeFile *manifest, const char *workspace)
{
    static const ClientFile row = {"skill.md", HOLDS_COMMAND};
    DeclaringFile source = {manifest, &row, workspace};
    Use *use = add_use(project, ITEM_SKILL, &source, "", NULL);
    /* What cannot be read is the scan's to report. */
    g_autofree char *text = project_read_text(project, manifest->path, NULL);
    g_autoptr(Declarations) all = text ? declarations_read(&row, manifest->path, text, NULL) : NULL;
    for (guint i = 1; all && i < all->items->len; i++)
        project_add_declared(project, all->items->pdata[i], &source);

    g_autofree char *folder = path_parent(manifest->path), *here = word_of_path(workspace);
    CommandFolders where = {here, here, here};
    const Declaration *own = all ? all->items->pdata[0] : NULL;
    use->configured = configured_read(own ? own->config : NULL, FALSE, &where);
    use_follow(project, use, use->configured->launch, &where);

    /* Its scripts work on whatever the agent points them at, which is no part of the skill. */
    g_autofree char *inside = word_of_path(folder);
    g_autoptr(Launch) scripts = launch_new();
    refer_to_scripts(project, scripts, folder, inside);
    launch_add_named_scripts(scripts, text ? text : "", &(CommandFolders){inside, here, inside});
    launch_add_named_scripts(scripts, text ? text : "", &where);
    use_follow(project, use, scripts, &(CommandFolders){inside, inside, here});
}
