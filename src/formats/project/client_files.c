#include "formats/project/client_files.h"

#include <string.h>

/* The first that fits counts. */
static const ClientFile rows[] = {
    /* Plugins and marketplaces */
    {".*-plugin/plugin.json", HOLDS_PLUGIN},
    {".*-plugin/marketplace.json", HOLDS_MARKETPLACE},
    {".plugin/plugin.json", HOLDS_PLUGIN},
    {".cursor/plugin.json", HOLDS_PLUGIN},
    {".github/plugin/plugin.json", HOLDS_PLUGIN},
    {".github/plugin/marketplace.json", HOLDS_MARKETPLACE},
    {".agents/plugins/marketplace.json", HOLDS_MARKETPLACE},
    {"gemini-extension.json", HOLDS_PLUGIN},
    {"plugin.json", HOLDS_PLUGIN, .is_common = TRUE},
    /* Claude Code and Claude Desktop */
    {".claude/settings.json", HOLDS_SETTINGS},
    {".claude/settings.local.json", HOLDS_SETTINGS},
    {".claude/agents/**/*.md", HOLDS_COMMAND},
    {".claude/commands/**/*.md", HOLDS_COMMAND},
    {".claude/rules/**/*.md", HOLDS_INSTRUCTIONS},
    {".claude/output-styles/*.md", HOLDS_INSTRUCTIONS},
    {".claude/workflows/**/*.js", HOLDS_PLUGIN_PROGRAM},
    {"claude_desktop_config.json", HOLDS_SERVERS},
    /* Cursor */
    {".cursor/mcp.json", HOLDS_SERVERS},
    {".cursor/hooks.json", HOLDS_HOOKS},
    {".cursor/*.json", HOLDS_SETTINGS},
    {".cursor/agents/**/*.md", HOLDS_COMMAND},
    {".cursor/commands/**/*.md", HOLDS_COMMAND},
    {".cursor/rules/**/*.md*", HOLDS_INSTRUCTIONS},
    {".cursor/dockerfile", HOLDS_PERMISSION_RULES},
    {".cursorignore", HOLDS_PERMISSION_RULES},
    {".cursorrules", HOLDS_INSTRUCTIONS},
    {"bugbot.md", HOLDS_INSTRUCTIONS},
    /* VS Code and Copilot */
    {".vscode/mcp.json", HOLDS_SERVERS},
    {".vscode/settings.json", HOLDS_SETTINGS, .only = VSCODE_SETTINGS},
    {".vscode/tasks.json", HOLDS_EDITOR_TASKS},
    {"*.code-workspace", HOLDS_SETTINGS, .within = "settings", .only = VSCODE_SETTINGS},
    {"devcontainer.json", HOLDS_SETTINGS, "customizations.vscode.mcp.servers",
     "customizations.vscode.settings", VSCODE_SETTINGS},
    {".devcontainer.json", HOLDS_SETTINGS, "customizations.vscode.mcp.servers",
     "customizations.vscode.settings", VSCODE_SETTINGS},
    {".github/mcp.json", HOLDS_SERVERS},
    {".github/lsp.json", HOLDS_SETTINGS},
    {".github/hooks/*.json", HOLDS_HOOKS},
    {".github/copilot/settings*.json", HOLDS_SETTINGS},
    {".github/agents/**/*.md", HOLDS_COMMAND},
    {".github/chatmodes/*.md", HOLDS_COMMAND},
    {".github/prompts/**/*.md", HOLDS_COMMAND},
    {".github/instructions/**/*.md", HOLDS_INSTRUCTIONS},
    {".github/workflows/copilot-setup-steps.y*ml", HOLDS_PERMISSION_RULES},
    {".github/copilot-instructions.md", HOLDS_INSTRUCTIONS},
    {".github/extensions/*/extension.*js", HOLDS_PLUGIN_PROGRAM},
    {".copilot/permissions-config.json", HOLDS_SETTINGS},
    {".copilot/settings.json", HOLDS_SETTINGS},
    {".copilot/hooks/*.json", HOLDS_HOOKS},
    {".copilot/agents/*.md", HOLDS_COMMAND},
    /* Codex */
    {".codex/config.toml", HOLDS_SETTINGS, "mcp_servers"},
    {".codex/hooks.json", HOLDS_HOOKS},
    {".codex/environments/*.toml", HOLDS_SETTINGS},
    {".codex/rules/*.rules", HOLDS_PERMISSION_RULES},
    {".codex/agents/**/*", HOLDS_COMMAND, "mcp_servers"},
    {".codex/prompts/**/*.md", HOLDS_COMMAND},
    /* Gemini CLI */
    {".gemini/settings.json", HOLDS_SETTINGS},
    {".gemini/.env", HOLDS_SETTINGS},
    {".env", HOLDS_VARIABLES, .is_common = TRUE},
    {".gemini/sandbox*", HOLDS_PERMISSION_RULES},
    {".gemini/policies/*.toml", HOLDS_SETTINGS},
    {".gemini/agents/**/*.md", HOLDS_COMMAND},
    {".gemini/commands/**/*.toml", HOLDS_COMMAND},
    {".geminiignore", HOLDS_PERMISSION_RULES},
    {".gemini/*.md", HOLDS_INSTRUCTIONS},
    /* OpenCode */
    {".opencode/opencode.json*", HOLDS_SETTINGS, "mcp"},
    {"opencode.json", HOLDS_SETTINGS, "mcp"},
    {"opencode.jsonc", HOLDS_SETTINGS, "mcp"},
    {".opencode/agent*/**/*.md", HOLDS_COMMAND},
    {".opencode/mode*/**/*.md", HOLDS_COMMAND},
    {".opencode/command*/**/*.md", HOLDS_COMMAND},
    {".opencode/plugin*/*s", HOLDS_PLUGIN_PROGRAM},
    {".opencode/tool*/*s", HOLDS_PLUGIN_PROGRAM},
    /* Windsurf and Devin */
    {".windsurf/mcp*.json", HOLDS_SERVERS},
    {".windsurf/hooks.json", HOLDS_HOOKS},
    {".windsurf/rules/**/*.md", HOLDS_INSTRUCTIONS},
    {".windsurf/workflows/**/*.md", HOLDS_COMMAND},
    {".codeiumignore", HOLDS_PERMISSION_RULES},
    {".windsurfrules", HOLDS_INSTRUCTIONS},
    {".devin/mcp_config*.json", HOLDS_SERVERS},
    {".devin/hooks*.json", HOLDS_HOOKS},
    {".devin/config*.json", HOLDS_SETTINGS},
    {".devin/agents/**/*.md", HOLDS_COMMAND},
    {".devin/workflows/**/*.md", HOLDS_COMMAND},
    {".devin/rules/**/*.md", HOLDS_INSTRUCTIONS},
    /* Zed */
    {".zed/settings.json", HOLDS_SETTINGS, "context_servers"},
    {".rules", HOLDS_INSTRUCTIONS},
    /* Cline */
    {"cline_mcp_settings.json", HOLDS_SERVERS},
    {".clinerules/hooks/*.md", HOLDS_INSTRUCTIONS},
    {".clinerules/hooks/*", HOLDS_HOOK_PROGRAM},
    {".clinerules/**/*", HOLDS_INSTRUCTIONS},
    {".clineignore", HOLDS_PERMISSION_RULES},
    {".clinerules", HOLDS_INSTRUCTIONS},
    {".cline/hooks/*", HOLDS_HOOK_PROGRAM},
    {".cline/agents/**/*", HOLDS_COMMAND},
    /* Roo */
    {".roo/mcp.json", HOLDS_SERVERS},
    {".roo/commands/**/*.md", HOLDS_COMMAND},
    {".roo/rules*/**/*", HOLDS_INSTRUCTIONS},
    {".rooignore", HOLDS_PERMISSION_RULES},
    {".roomodes", HOLDS_COMMAND},
    {".roorules*", HOLDS_INSTRUCTIONS},
    /* Kiro and Amazon Q */
    {".kiro/settings/mcp.json", HOLDS_SERVERS},
    {".kiro/settings/*.json", HOLDS_SETTINGS},
    {".kiro/hooks/*.json", HOLDS_HOOKS},
    {".kiro/hooks/*.hook", HOLDS_ONE_HOOK},
    {".kiro/agents/**/*", HOLDS_COMMAND},
    {".kiro/prompts/**/*.md", HOLDS_COMMAND},
    {".kiroignore", HOLDS_PERMISSION_RULES},
    {".kiro/steering/**/*.md", HOLDS_INSTRUCTIONS},
    {".amazonq/*.json", HOLDS_SERVERS},
    {".amazonq/cli-agents/*.json", HOLDS_COMMAND},
    {".amazonq/rules/**/*.md", HOLDS_INSTRUCTIONS},
    /* Continue */
    {".continue/mcpservers/*.json", HOLDS_SERVERS},
    {".continue/mcpservers/*.y*ml", HOLDS_SERVERS},
    {".continue/config.y*ml", HOLDS_SETTINGS},
    {".continue/agents/*", HOLDS_COMMAND},
    {".continue/prompts/**/*", HOLDS_COMMAND},
    {".continueignore", HOLDS_PERMISSION_RULES},
    {".continue/rules/**/*", HOLDS_INSTRUCTIONS},
    /* Goose */
    {".goose/agents/**/*", HOLDS_COMMAND},
    {".goose/recipes/**/*", HOLDS_COMMAND, "extensions"},
    {".gooseignore", HOLDS_PERMISSION_RULES},
    {".goosehints", HOLDS_INSTRUCTIONS},
    /* Amp */
    {".amp/settings.json*", HOLDS_SETTINGS, "amp.mcpServers"},
    {".amp/plugins/*s", HOLDS_PLUGIN_PROGRAM},
    /* Several clients */
    {".mcp.json", HOLDS_SERVERS},
    {"mcp.json", HOLDS_SERVERS, .is_common = TRUE},
    {"mcp?config.json", HOLDS_SERVERS, .is_common = TRUE},
    {"mcp?config.local.json", HOLDS_SERVERS, .is_common = TRUE},
    {"mcp?settings.json", HOLDS_SERVERS, .is_common = TRUE},
    {"mcp?servers.json", HOLDS_SERVERS, .is_common = TRUE},
    {"*.mcp.json", HOLDS_SERVERS, .is_common = TRUE},
    {"hooks/hooks.json", HOLDS_HOOKS, .is_common = TRUE},
    {"hooks.json", HOLDS_HOOKS, .is_common = TRUE},
    {".aiexclude", HOLDS_PERMISSION_RULES},
    {".aiignore", HOLDS_PERMISSION_RULES},
    {"agents.md", HOLDS_INSTRUCTIONS},
    {"agents.*.md", HOLDS_INSTRUCTIONS},
    {"agent.md", HOLDS_INSTRUCTIONS},
    {"claude.md", HOLDS_INSTRUCTIONS},
    {"claude.local.md", HOLDS_INSTRUCTIONS},
    {"gemini.md", HOLDS_INSTRUCTIONS},
    /* The parts of a plugin */
    {"commands/**/*.md", HOLDS_COMMAND, .is_part = TRUE},
    {"commands/**/*.toml", HOLDS_COMMAND, .is_part = TRUE},
    {"agents/**/*.md", HOLDS_COMMAND, .is_part = TRUE},
    {"rules/**/*.md*", HOLDS_INSTRUCTIONS, .is_part = TRUE},
    {"output-styles/*.md", HOLDS_INSTRUCTIONS, .is_part = TRUE},
    {"settings.json", HOLDS_SETTINGS, .is_part = TRUE},
    {".lsp.json", HOLDS_SETTINGS, .is_part = TRUE},
    {"monitors/monitors.json", HOLDS_SETTINGS, .is_part = TRUE},
};

/* Within one name. A failed star resumes from the last one, so the time is never exponential. */
static gboolean name_matches(const char *pattern, const char *name)
{
    const char *star = NULL, *resume = name;
    while (*name && *name != '/') {
        if (*pattern == '*') {
            star = ++pattern;
            resume = name;
        } else if (*pattern == *name || *pattern == '?') {
            pattern++;
            name++;
        } else if (star) {
            pattern = star;
            name = ++resume;
        } else {
            return FALSE;
        }
    }
    pattern += strspn(pattern, "*");
    return !*pattern || *pattern == '/';
}

static const char *next_name(const char *path)
{
    const char *slash = strchr(path, '/');
    return slash ? slash + 1 : NULL;
}

gboolean path_matches(const char *pattern, const char *path)
{
    const char *stars = NULL, *resume = path;
    while (path) {
        if (pattern && g_str_has_prefix(pattern, "**/")) {
            stars = pattern += strlen("**/");
            resume = path;
        } else if (pattern && name_matches(pattern, path)) {
            pattern = next_name(pattern);
            path = next_name(path);
        } else if (stars && resume) {
            pattern = stars;
            path = resume = next_name(resume);
        } else {
            return FALSE;
        }
    }
    return !pattern;
}

/* macOS and Windows would open a file whatever its letter case. */
const ClientFile *client_file_of(const char *path, size_t *folder_length)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (const char *rest = lower; rest; rest = next_name(rest)) {
        if (*rest != '.' && next_name(rest) && !g_str_has_prefix(rest, "hooks/"))
            continue;
        for (const ClientFile *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
            if ((*row->pattern != *rest && *row->pattern != '*') || row->is_part ||
                !path_matches(row->pattern, rest))
                continue;
            *folder_length = (size_t)(rest - lower) - (rest > lower);
            return row;
        }
    }
    return NULL;
}

const ClientFile *client_part_of(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (const ClientFile *row = rows; row < rows + G_N_ELEMENTS(rows); row++)
        if (row->is_part && path_matches(row->pattern, lower))
            return row;
    return NULL;
}

gboolean client_owns_folder(const char *name)
{
    for (const ClientFile *row = rows; *name == '.' && row < rows + G_N_ELEMENTS(rows); row++)
        if (strchr(row->pattern, '/') && name_matches(row->pattern, name))
            return TRUE;
    return FALSE;
}
