#include "formats/project/mcp_config.h"

#include "base/json_write.h"
#include "base/text.h"
#include "formats/project/jsonc.h"
#include "formats/project/toml.h"

#include <string.h>

static const char *const url_keys[] = {"url", "serverUrl", "httpUrl"};

const char *mcp_config_url(const json_t *server)
{
    for (size_t i = 0; i < G_N_ELEMENTS(url_keys); i++)
        if (!text_is_empty(member_text(server, url_keys[i])))
            return member_text(server, url_keys[i]);
    return NULL;
}

static gboolean check_server(const char *name, const json_t *server, GError **error)
{
    const json_t *arguments = member_get(server, "args");
    if (!mcp_config_url(server) && text_is_empty(member_text(server, "command")))
        return fail(error, ERROR_INPUT, "server '%s' has neither a command nor a url", name);
    /* Clients differ in which they take, so the one that was checked might not be the one in use.
     */
    for (size_t i = 0; i < G_N_ELEMENTS(url_keys); i++)
        if (!text_is_empty(member_text(server, url_keys[i])) &&
            !text_equal(member_text(server, url_keys[i]), mcp_config_url(server)))
            return fail(error, ERROR_INPUT, "server '%s' has two different addresses; keep one",
                        name);
    if (arguments && !json_is_array(arguments))
        return fail(error, ERROR_INPUT, "the args of server '%s' must be a list", name);
    static const char *const tables[] = {"env", "headers"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        if (member_get(server, tables[i]) && !json_is_object(member_get(server, tables[i])))
            return fail(error, ERROR_INPUT, "the %s of server '%s' must be an object", tables[i],
                        name);
    return TRUE;
}

static gboolean add_servers(json_t *all, json_t *section, GError **error)
{
    if (section && !json_is_object(section))
        return fail(error, ERROR_INPUT, "the servers must be an object, from names to servers");
    const char *name;
    json_t *server;
    json_object_foreach(section, name, server) {
        if (json_object_get(all, name) && !json_equal(json_object_get(all, name), server))
            return fail(error, ERROR_INPUT, "server '%s' is configured twice", name);
        if (!check_server(name, server, error))
            return FALSE;
        json_object_set(all, name, server);
    }
    return TRUE;
}

json_t *mcp_config_read(const char *text, GError **error)
{
    g_autoptr(json_t) document = jsonc_parse(text, error);
    if (!document)
        return NULL;
    if (!json_is_object(document))
        return fail_null(error, ERROR_INPUT, "it must hold an object with mcpServers or servers");

    /* A plugin's file has its servers at the top. */
    g_autoptr(json_t) bare = json_object();
    const char *name;
    json_t *value;
    json_object_foreach(document, name, value)
        if (member_text(value, "command") || mcp_config_url(value))
            json_object_set(bare, name, value);

    json_t *const sections[] = {member_get(document, "mcpServers"), member_get(document, "servers"),
                                member_get(member_get(document, "mcp"), "servers"), bare};
    g_autoptr(json_t) servers = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (!add_servers(servers, sections[i], error))
            return NULL;
    return g_steal_pointer(&servers);
}

/* The file is mostly about other things, so one that never mentions servers need not be valid. */
static json_t *read_vscode_settings(const char *text, GError **error)
{
    g_autoptr(json_t) servers = json_object();
    if (!g_regex_match_simple("\"mcp(\\.servers)?\"|\\\\u00[67]", text, G_REGEX_RAW, 0))
        return g_steal_pointer(&servers);
    g_autoptr(json_t) document = jsonc_parse(text, error);
    return document &&
                   add_servers(servers, member_get(member_get(document, "mcp"), "servers"),
                               error) &&
                   add_servers(servers, member_get(document, "mcp.servers"), error)
               ? g_steal_pointer(&servers)
               : NULL;
}

/* Codex has three ways to give a header, which become the one that other clients have. */
static void gather_codex_headers(json_t *server)
{
    g_autoptr(json_t) headers = json_object();
    json_object_update(headers, member_get(server, "http_headers"));
    const char *name;
    json_t *variable;
    json_object_foreach(member_get(server, "env_http_headers"), name, variable)
        if (json_is_string(variable))
            member_set_printf(headers, name, "${%s}", json_string_value(variable));
    if (member_text(server, "bearer_token_env_var"))
        member_set_printf(headers, "Authorization", "Bearer ${%s}",
                          member_text(server, "bearer_token_env_var"));
    json_object_del(server, "http_headers");
    json_object_del(server, "env_http_headers");
    json_object_del(server, "bearer_token_env_var");
    json_object_set(server, "headers", headers);
}

static json_t *read_codex(const char *text, GError **error)
{
    g_autoptr(json_t) document = toml_parse(text, error);
    g_autoptr(json_t) servers = json_object();
    if (!document || !add_servers(servers, member_get(document, "mcp_servers"), error))
        return NULL;
    const char *name;
    json_t *server;
    json_object_foreach(servers, name, server)
        gather_codex_headers(server);
    return g_steal_pointer(&servers);
}

const McpConfigFile mcp_config_files[] = {
    {".mcp.json", mcp_config_read},
    {".amazonq/mcp.json", mcp_config_read},
    {".codex/config.toml", read_codex},
    {".cursor/mcp.json", mcp_config_read},
    {".gemini/settings.json", mcp_config_read},
    {".kiro/settings/mcp.json", mcp_config_read},
    {".roo/mcp.json", mcp_config_read},
    {".vscode/mcp.json", mcp_config_read},
    {".vscode/settings.json", read_vscode_settings},
    {"claude_desktop_config.json", mcp_config_read},
    {0},
};

static char *scalar_text(const json_t *value)
{
    return json_is_string(value) ? g_strdup(json_string_value(value))
                                 : json_write(value, JSON_STYLE_CANONICAL);
}

static json_t *masked_arguments(const json_t *arguments, Secrets *secrets)
{
    json_t *masked = json_array();
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *previous = i ? json_string_value(json_array_get(arguments, i - 1)) : NULL;
        g_autofree char *argument = scalar_text(json_array_get(arguments, i));
        g_autofree char *mask = secrets_mask_argument(secrets, previous, argument);
        json_array_append_new(masked, json_text(mask));
    }
    return masked;
}

static json_t *masked_table(json_t *table, gboolean is_environment, Secrets *secrets)
{
    json_t *masked = json_object(), *value;
    const char *name;
    json_object_foreach(table, name, value) {
        g_autofree char *text = scalar_text(value);
        g_autofree char *mask = is_environment ? secrets_mask_variable(secrets, name, text)
                                               : secrets_conceal(secrets, text);
        member_set_text(masked, name, mask);
    }
    return masked;
}

json_t *mcp_config_masked(const json_t *server, Secrets *secrets)
{
    json_t *masked = json_object(), *value;
    const char *key;
    json_object_foreach((json_t *)server, key, value) {
        if (json_is_null(value) || ((json_is_array(value) || json_is_object(value)) &&
                                    json_array_size(value) + json_object_size(value) == 0))
            continue;
        if (text_equal(key, "args"))
            member_set(masked, key, masked_arguments(value, secrets));
        else if (text_equal(key, "env") || text_equal(key, "headers"))
            member_set(masked, key, masked_table(value, text_equal(key, "env"), secrets));
        else
            member_set(masked, key, secrets_mask_member(secrets, key, value));
    }
    return masked;
}
