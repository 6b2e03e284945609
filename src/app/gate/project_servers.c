#include "app/gate/project.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/project/jsonc.h"
#include "formats/skill/content.h"

#include <string.h>

#define SCRIPT_PATTERN "\\.([cm]?[jt]s|py|rb|php|pl|sh|bash|ps1|bat|cmd)$"

/* The folder that an editor opens, from which it starts the servers of `path`. */
static char *workspace_of(const char *path)
{
    g_autoptr(GRegex) own_part = g_regex_new("(^|/)(\\.\\w+/(settings/)?)?[^/]+$", 0, 0, NULL);
    return g_regex_replace_literal(own_part, path, -1, 0, "", 0, NULL);
}

/* "${workspaceFolder}/server.js" and its like mean the workspace. */
static const char *without_variable(const char *word)
{
    const char *end = g_str_has_prefix(word, "${") ? strchr(word, '}') : NULL;
    return end ? end + 1 : word;
}

/* A script of the project's own is part of the command. Data files are left alone, since a digest
 * of one could give away the password in it. */
static void pin_script(const Project *project, Use *use, const char *word, gboolean is_command)
{
    if (!word || g_path_is_absolute(word) ||
        !g_regex_match_simple(is_command ? "/|" SCRIPT_PATTERN : SCRIPT_PATTERN, word, 0, 0))
        return;
    g_autofree char *workspace = workspace_of(use->file);
    const char *start = *word == '$' ? NULL : member_text(use->server, "cwd");
    g_autofree char *path = g_build_filename(".", workspace, without_variable(start ? start : ""),
                                             without_variable(word), NULL);
    g_autofree char *inner = project_resolve(project, path);
    g_autofree char *place = project_file(project, path, NULL);
    /* What is built or installed differs from one checkout to the next. */
    if (!place ||
        g_regex_match_simple("(^|/)(node_modules|\\.?venv|dist|build|target)/", inner, 0, 0))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = file_read(place, SKILL_MAX_BYTES, &error);
    if (!bytes) {
        if (!use->unread)
            use->unread = g_strdup(error->message);
        return;
    }
    g_autoptr(GBytes) content = content_without_crlf(bytes);
    if (!member_get(use->pin, "files"))
        member_set(use->pin, "files", json_object());
    g_autofree char *name = g_utf8_make_valid(inner, -1);
    member_set_text(member_get(use->pin, "files"), name,
                    digest_bytes(g_bytes_get_data(content, NULL), g_bytes_get_size(content)).hex);
}

static void describe_local(Project *project, Use *use)
{
    const json_t *arguments = member_get(use->server, "args");
    pin_script(project, use, member_text(use->server, "command"), TRUE);
    for (size_t i = 0; i < json_array_size(arguments); i++)
        pin_script(project, use, json_string_value(json_array_get(arguments, i)), FALSE);

    use->is_floating = mcp_config_is_floating(use->server);
    json_t *package = mcp_config_package(member_get(use->pin, "config"));
    if (package)
        member_set(use->pin, "package", package);
}

void project_read_servers(Project *project, const char *path, const McpConfigFile *kind)
{
    g_autofree char *text = project_text(project, path);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) servers = text ? kind->read(text, &error) : NULL;
    if (error)
        gaps_add(project->gaps, path, "%s", error->message);
    const char *name;
    json_t *server;
    json_object_foreach(servers, name, server) {
        json_t *config = mcp_config_masked(server, project->secrets);
        Use *use =
            project_add(project, USE_SERVER, path, name, json_pack("{so}", "config", config));
        use->server = json_incref(server);
        use->line = jsonc_line_of(text, name);
        if (member_text(server, "command"))
            describe_local(project, use);
        use->target = mcp_config_target(config);
        use->bridge = mcp_config_bridge(config);
    }
}
