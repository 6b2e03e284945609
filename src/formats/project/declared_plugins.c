/* A plugin's manifest, and a marketplace's list of plugins. */
#include "formats/project/declaring.h"

#include "base/text.h"

#include <string.h>

#define DESCRIBING                                                                                 \
    "$schema description author owner homepage repository license keywords tags category "         \
    "displayname interface logo icon"

static void drop_description(json_t *document)
{
    const char *name;
    json_t *value;
    void *next;
    json_object_foreach_safe(document, next, name, value)
        if (name_fits(name, DESCRIBING))
            json_object_del(document, name);
}

/* What is left of `manifest` is the plugin's own configuration. */
static gboolean declare_parts(const Declaring *declaring, json_t *manifest, GError **error)
{
    static const struct {
        const char *member;
        ClientFileRole holds;
    } parts[] = {{"mcpServers", HOLDS_SERVERS},
                 {"hooks", HOLDS_HOOKS},
                 {"lspServers", HOLDS_SETTINGS},
                 {"monitors", HOLDS_SETTINGS},
                 {"experimental.monitors", HOLDS_SETTINGS},
                 {"commands", HOLDS_COMMAND},
                 {"agents", HOLDS_COMMAND},
                 {"rules", HOLDS_INSTRUCTIONS},
                 {"outputStyles", HOLDS_INSTRUCTIONS},
                 {"contextFileName", HOLDS_INSTRUCTIONS},
                 {"workflows", HOLDS_PLUGIN_PROGRAM}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        declare_linked(declaring, document_at(manifest, parts[i].member), parts[i].holds);
    drop_description(manifest);
    return declare_servers(declaring, manifest, error) && declare_hooks(declaring, manifest, error);
}

static gboolean is_for_agents(const char *path, const json_t *document)
{
    static const char *const parts[] = {"mcpServers", "hooks",    "skills",
                                        "agents",     "commands", "lspServers"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (member_get(document, parts[i]))
            return TRUE;
    const char *schema = member_text(document, "$schema");
    return strstr(path, ".agents/plugins/") || (schema && strstr(schema, "agent"));
}

gboolean declare_plugin(const Declaring *declaring, const char *path, json_t *document,
                        GError **error)
{
    if (declaring->row->is_common && !is_for_agents(path, document))
        return TRUE;
    const char *name = member_text(document, "name");
    declare(declaring, ITEM_PLUGIN, name ? name : "plugin", NULL, json_incref(document));
    return declare_parts(declaring, document, error);
}

/* NULL when its source is not in the project. */
static char *folder_of(const json_t *entry, const char *root)
{
    const json_t *source = member_get(entry, "source");
    const char *path = json_string_value(source);
    if (text_equal(member_text(source, "source"), "local") ||
        text_equal(member_text(source, "source"), "directory"))
        path = member_text(source, "path");
    else if (member_text(source, "url") && *member_text(source, "url") == '.')
        path = member_text(source, "url");
    if (!path || strstr(path, "://"))
        return NULL;
    return root && *path != '.' ? g_build_filename(root, path, NULL) : g_strdup(path);
}

gboolean declare_marketplace(const Declaring *declaring, json_t *document, GError **error)
{
    g_autoptr(json_t) entries = document_take(document, "plugins");
    if (!json_is_array(entries))
        return fail(error, ERROR_INPUT, "its plugins must be a list");
    json_t *entry;
    size_t i;
    json_array_foreach(entries, i, entry) {
        const char *name = member_text(entry, "name");
        if (!name)
            return fail(error, ERROR_INPUT, "plugin %zu has no name", i + 1);
        g_autofree char *folder =
            folder_of(entry, member_text(member_get(document, "metadata"), "pluginRoot"));
        g_autofree char *prefix = g_strconcat(name, "/", NULL);
        declare(&(Declaring){declaring->all, declaring->row, "", folder}, ITEM_PLUGIN, name, name,
                json_incref(entry));
        if (!declare_parts(&(Declaring){declaring->all, declaring->row, prefix, folder}, entry,
                           error))
            return FALSE;
    }
    drop_description(document);
    drop_description(member_get(document, "metadata"));
    declare(declaring, ITEM_SETTING, "marketplace", "marketplace", json_incref(document));
    return TRUE;
}
