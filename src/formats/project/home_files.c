#include "formats/project/home_files.h"

#include <string.h>

/* A path that starts with APP is within each of these. */
#define APP "%/"
static const char *const application_folders[] = {".config/", "Library/Application Support/",
                                                  "AppData/Roaming/"};

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static const char *const places[] = {
    /* Claude Code and Claude Desktop */
    ".claude.json", ".claude/.claude.json", ".claude/settings.json", ".claude/settings.local.json",
    ".claude/skills/*", ".claude/agents", APP "Claude/claude_desktop_config.json",
    "AppData/Local/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json",
    /* Cursor */
    ".cursor/mcp.json", ".cursor/hooks.json", ".cursor/skills/*", ".cursor/plugins/local/*",
    ".cursor/plugins/cache/*/*",
    /* VS Code, its forks and their extensions; Copilot */
    APP "*/User/mcp.json", APP "*/User/settings.json", APP "*/User/profiles/*/mcp.json",
    APP "*/User/profiles/*/settings.json", APP "*/User/globalStorage/*/settings/*mcp_settings.json",
    ".vscode-server/data/User/mcp.json", ".copilot/mcp-config.json", ".copilot/settings.json",
    ".copilot/hooks", ".copilot/agents", ".copilot/skills/*",
    /* Codex and Gemini CLI */
    ".codex/config.toml", ".codex/hooks.json", ".codex/skills/*", ".gemini/settings.json",
    ".gemini/skills/*",
    /* OpenCode */
    ".config/opencode/opencode.json*", ".config/opencode/skill*/*", ".config/opencode/plugin*",
    /* Windsurf and Devin */
    ".codeium/windsurf/mcp_config.json", ".codeium/windsurf/hooks.json",
    ".codeium/windsurf/skills/*", APP "devin/mcp_config*.json", APP "devin/skills/*",
    /* Zed */
    ".config/zed/settings.json", APP "Zed/settings.json",
    /* Cline and Roo */
    ".cline/data/settings/cline_mcp_settings.json", ".cline/skills/*", "Documents/Cline/Hooks",
    ".roo/skills/*",
    /* Kiro */
    ".kiro/settings/mcp.json", ".kiro/hooks", ".kiro/agents", ".kiro/skills/*",
    ".kiro/powers/installed/*",
    /* Continue, Goose and Amp */
    ".continue/config.y*ml", ".continue/mcpServers", ".config/goose/config.yaml",
    "AppData/Roaming/Block/goose/config/config.yaml", ".config/amp/settings.json*",
    ".config/amp/plugins",
    /* Several clients */
    ".agents/skills/*", ".agents/plugins/*", ".config/agents/skills/*"};
// NOLINTEND(bugprone-suspicious-missing-comma)

const HomeMover home_movers[] = {
    {"CLAUDE_CONFIG_DIR", .usual = ".claude"},
    {"CODEX_HOME", .usual = ".codex"},
    {"COPILOT_HOME", .usual = ".copilot"},
    {"GEMINI_CLI_HOME", ".gemini", ".gemini"},
    {"CURSOR_CONFIG_DIR", .usual = ".cursor"},
    {"CLINE_DIR", .usual = ".cline"},
    {"KIRO_HOME", .usual = ".kiro"},
    {"CONTINUE_GLOBAL_DIR", .usual = ".continue"},
    {"OPENCODE_CONFIG", .usual = ".config/opencode/opencode.json"},
    {"OPENCODE_CONFIG_DIR", .usual = ".config/opencode"},
    {"AMP_SETTINGS_FILE", .usual = ".config/amp/settings.json"},
    {"GOOSE_PATH_ROOT", "config", ".config/goose"},
    {"VSCODE_PORTABLE", "user-data", ".config/Code"},
    {"VSCODE_APPDATA", "Code", ".config/Code"},
    {"XDG_CONFIG_HOME", .usual = ".config"},
    {"APPDATA", .usual = "AppData/Roaming"},
    {"LOCALAPPDATA", .usual = "AppData/Local"},
    {0},
};

static const ClientFile rows[] = {
    {"**/.claude.json", HOLDS_OWN_SERVERS},
    {"**/user/settings.json", HOLDS_SETTINGS, .only = VSCODE_SETTINGS},
    {"**/user/profiles/*/settings.json", HOLDS_SETTINGS, .only = VSCODE_SETTINGS},
    {"**/zed/settings.json", HOLDS_OWN_SERVERS, "context_servers"},
    {"**/goose/**/config.yaml", HOLDS_OWN_SERVERS, "extensions"},
    {".config/amp/settings.json*", HOLDS_SETTINGS, "amp.mcpServers"},
    {".config/amp/plugins/*s", HOLDS_PLUGIN_PROGRAM},
    {".config/opencode/plugin*/*s", HOLDS_PLUGIN_PROGRAM},
    {"documents/cline/hooks/*", HOLDS_HOOK_PROGRAM},
};

GStrv home_places(void)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        gboolean varies = g_str_has_prefix(places[i], APP);
        for (size_t j = 0; j < (varies ? G_N_ELEMENTS(application_folders) : 1); j++) {
            g_autofree char *place =
                varies ? g_strconcat(application_folders[j], places[i] + strlen(APP), NULL)
                       : g_strdup(places[i]);
            g_strv_builder_add(all, place);
        }
    }
    return g_strv_builder_end(all);
}

const ClientFile *home_file_of(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (const ClientFile *row = rows; row < rows + G_N_ELEMENTS(rows); row++)
        if (path_matches(row->pattern, lower))
            return row;
    return NULL;
}
