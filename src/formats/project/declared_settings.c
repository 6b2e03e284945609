/* A client's settings. Each is pinned, known or not, unless it only changes how things look. */
#include "formats/project/declaring.h"

#include "base/text.h"

#include <string.h>

/* Of a member at any depth, by its path in lower case. */
#define COSMETIC                                                                                   \
    "$schema theme icon_theme ui.* tui.* keybinds.* vimmode vim_mode general.vimmode editormode "  \
    "ui_font_* buffer_font_* agent_font_size terminal.font_* language spinner* verbose "           \
    "showturnduration prefersreducedmotion terminalprogressbarenabled syntaxhighlightingdisabled " \
    "includecoauthoredby attribution.* cleanupperioddays layout alwaysthinkingenabled "            \
    "effortlevel model_reasoning_* model_verbosity hide_agent_reasoning personality "              \
    "general.preferrededitor amp.notifications.* amp.terminal.theme chat.editor.* "                \
    "chat.commandcenter.* github.copilot.enable.* github.copilot.nexteditsuggestions.* tab_size "  \
    "hard_tabs soft_wrap wrap_guides preferred_line_length format_on_save cursor_* show_* "        \
    "remove_trailing_whitespace_on_save ensure_final_newline_on_save file_types.* file_scan_* "    \
    "autosave* base_keymap relative_line_numbers project_panel.* outline_panel.* git_panel.* "     \
    "tabs.* inlay_hints.* languages.*.tab_size languages.*.hard_tabs languages.*.format_on_save"
/* Those of a container that say where an agent connects, or what it loads. */
#define AGENT_VARIABLES                                                                            \
    "anthropic_* claude_* openai_* codex_* gemini_* google_gemini_* copilot_* mcp_* *_proxy "      \
    "node_options node_extra_ca_certs npm_config_* pip_* uv_*"
#define RUNNING_MEMBERS "*command* cmd *helper url path"

/* Whether nothing is left of it. */
static gboolean drop_cosmetic(const char *path, json_t *value)
{
    if (document_mentions(value, RUNNING_MEMBERS))
        return FALSE;
    if (json_object_size(value) == 0)
        return name_fits(path, COSMETIC) && !name_fits(path, "*command");
    const char *name;
    json_t *inner;
    void *next;
    json_object_foreach_safe(value, next, name, inner) {
        g_autofree char *below = g_strconcat(path, ".", name, NULL);
        if (name_fits(path, "theme") || drop_cosmetic(below, inner))
            json_object_del(value, name);
    }
    return json_object_size(value) == 0;
}

static void declare_enabled_plugins(const Declaring *declaring, json_t *settings)
{
    const char *name;
    json_t *each;
    size_t i;
    json_object_foreach(member_get(settings, "enabledPlugins"), name, each)
        declare(declaring, ITEM_PLUGIN, name, name, json_pack("{sO}", "enabled", each));
    if (json_is_object(member_get(settings, "enabledPlugins")))
        json_object_del(settings, "enabledPlugins");

    /* OpenCode's are npm packages or files, each perhaps with options. */
    json_t *listed = member_get(settings, "plugin");
    json_array_foreach(listed, i, each) {
        const char *source =
            json_string_value(json_is_array(each) ? json_array_get(each, 0) : each);
        g_autofree char *own = g_strdup(source ? source : "plugin");
        if (*own && strchr(own + 1, '@'))
            *strchr(own + 1, '@') = '\0';
        declare(declaring, ITEM_PLUGIN, own, own,
                json_pack("{ss? sO?}", "module", source, "options",
                          json_is_string(each) ? NULL : each));
    }
    if (json_is_array(listed))
        json_object_del(settings, "plugin");
}

static gboolean is_empty(const json_t *value)
{
    return json_is_null(value) || (json_is_object(value) && json_object_size(value) == 0);
}

void declare_variables(const Declaring *declaring, const char *label, json_t *table,
                       const char *patterns)
{
    g_autoptr(json_t) variables = json_object();
    const char *name;
    json_t *value;
    json_object_foreach(table, name, value)
        if (name_fits(name, patterns))
            json_object_set(variables, name, value);
    if (json_object_size(variables) > 0)
        declare(declaring, ITEM_SETTING, label, label, json_pack("{sO}", "env", variables));
}

/* What a workspace or a container's file has beside the editor's settings. */
static void declare_surroundings(const Declaring *declaring, const json_t *document)
{
    if (document_mentions(member_get(document, "tasks"), "runon"))
        declare(declaring, ITEM_HOOK, "folderOpen", "folderOpen",
                json_pack("{sO}", "tasks", member_get(document, "tasks")));
    declare_variables(declaring, "containerEnv", member_get(document, "containerEnv"),
                      AGENT_VARIABLES);
    declare_variables(declaring, "remoteEnv", member_get(document, "remoteEnv"), AGENT_VARIABLES);
    /* An agent may work in every folder of a workspace. */
    g_autoptr(json_t) outside = json_array();
    json_t *folder;
    size_t i;
    json_array_foreach(member_get(document, "folders"), i, folder) {
        const char *path = member_text(folder, "path");
        if (path && *path && (strchr("/~", *path) || strstr(path, "..") || path[1] == ':'))
            json_array_append_new(outside, json_text(path));
    }
    if (json_array_size(outside) > 0)
        declare(declaring, ITEM_SETTING, "folders", "folders",
                json_pack("{sO}", "folders", outside));
}

gboolean declare_settings(const Declaring *declaring, json_t *document, GError **error)
{
    const ClientFile *row = declaring->row;
    json_t *settings = row->within ? document_at(document, row->within) : document;
    if ((row->within && !declare_servers(declaring, document, error)) ||
        !declare_servers(declaring, settings, error))
        return FALSE;
    if (row->within)
        declare_surroundings(declaring, document);
    settle_order(settings, FALSE);
    if (!row->only) {
        if (!declare_hooks(declaring, settings, error))
            return FALSE;
        declare_enabled_plugins(declaring, settings);
    }
    static const char *const naming_prose[] = {"instructions", "context.fileName",
                                               "contextFileName", "model_instructions_file",
                                               "project_doc_fallback_filenames"};
    for (size_t i = 0; i < G_N_ELEMENTS(naming_prose); i++)
        declare_linked(declaring, document_at(settings, naming_prose[i]), HOLDS_INSTRUCTIONS);

    const char *name;
    json_t *value;
    json_object_foreach(settings, name, value) {
        /* A bare model's name is one of the client's own; with a slash it chooses a provider. */
        gboolean is_own_model = text_equal(name, "model") && json_is_string(value) &&
                                !strpbrk(json_string_value(value), "/:");
        if ((!row->only || name_fits(name, row->only)) && !is_empty(value) && !is_own_model &&
            !drop_cosmetic(name, value))
            declare(declaring, ITEM_SETTING, name, name, json_pack("{sO}", name, value));
    }
    return TRUE;
}
