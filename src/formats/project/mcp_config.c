#include "formats/project/mcp_config.h"

#include "base/json_write.h"
#include "base/text.h"
#include "formats/project/jsonc.h"
#include "formats/project/manifest.h"

#include <string.h>

const char *mcp_config_url(const json_t *server)
{
    static const char *const keys[] = {"url", "serverUrl", "httpUrl"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (!text_is_empty(member_text(server, keys[i])))
            return member_text(server, keys[i]);
    return NULL;
}

static gboolean check_server(const char *name, const json_t *server, GError **error)
{
    const json_t *arguments = member_get(server, "args");
    if (!mcp_config_url(server) && text_is_empty(member_text(server, "command")))
        return fail(error, ERROR_INPUT, "server '%s' has neither a command nor a url", name);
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

typedef struct {
    const char *program;
    const char *words[2]; /* that must follow it */
    gboolean is_python;
} Launcher;

static const Launcher launchers[] = {
    {"npx"},
    {"bunx"},
    {"pnpx"},
    {"npm", {"exec"}},
    {"pnpm", {"dlx"}},
    {"yarn", {"dlx"}},
    {"bun", {"x"}},
    {"uvx", {NULL}, TRUE},
    {"pipx", {"run"}, TRUE},
    {"uv", {"tool", "run"}, TRUE},
};

static gboolean is_program(const char *word, const char *program)
{
    g_autofree char *pattern = g_strdup_printf("(^|[/\\\\])%s(\\.cmd|\\.exe)?$", program);
    return g_regex_match_simple(pattern, word, G_REGEX_CASELESS, 0);
}

static json_t *launched_package(char **words, gboolean is_python)
{
    static const char *const naming[] = {"--package", "--from", "--spec"};
    static const char *const with_value[] = {"--python",
                                             "-p",
                                             "--with",
                                             "-w",
                                             "--index",
                                             "--index-url",
                                             "--default-index",
                                             "-i",
                                             "--cache",
                                             "--prefix",
                                             "--registry",
                                             "-c",
                                             "--call",
                                             "--env-file",
                                             "--extra-index-url",
                                             "--directory",
                                             "--loglevel"};
    const char *text = NULL;
    for (; *words && !text; words++) {
        g_autofree char *option = g_strndup(*words, strcspn(*words, "="));
        const char *joined = strchr(*words, '=');
        if (**words != '-')
            text = *words;
        else if (text_position(option, naming, G_N_ELEMENTS(naming)) >= 0 ||
                 (!is_python && text_equal(option, "-p")))
            text = joined ? joined + 1 : words[1];
        else if (words[1] && text_position(*words, with_value, G_N_ELEMENTS(with_value)) >= 0)
            words++;
    }
    if (!text)
        return NULL;
    return is_python ? python_package_parse(text) : npm_package_parse(text);
}

/* The command and its arguments, with a line for a shell split into its words. */
static GStrv command_words(const json_t *server)
{
    g_autoptr(GString) line = g_string_new(member_text(server, "command"));
    const json_t *arguments = member_get(server, "args");
    for (size_t i = 0; i < json_array_size(arguments); i++)
        if (json_is_string(json_array_get(arguments, i)))
            g_string_append_printf(line, " %s", json_string_value(json_array_get(arguments, i)));
    return g_regex_split_simple("[\\s\"']+", g_strstrip(line->str), 0, 0);
}

json_t *mcp_config_package(const json_t *server)
{
    g_auto(GStrv) words = command_words(server);
    for (char **word = words; *word; word++) {
        for (size_t i = 0; i < G_N_ELEMENTS(launchers); i++) {
            const Launcher *launcher = &launchers[i];
            if (!is_program(*word, launcher->program))
                continue;
            size_t matched = 0;
            while (matched < 2 && launcher->words[matched] &&
                   text_equal(word[1 + matched], launcher->words[matched]))
                matched++;
            if (matched == 2 || !launcher->words[matched])
                return launched_package(word + 1 + matched, launcher->is_python);
        }
    }
    return NULL;
}

char *mcp_config_target(const json_t *masked)
{
    g_autoptr(json_t) package = mcp_config_package(masked);
    if (package)
        return g_strconcat(member_text(package, "ecosystem"), ":", member_text(package, "name"),
                           NULL);
    const char *address = mcp_config_url(masked);
    if (!address)
        return NULL;
    g_autoptr(GString) url = g_string_new_len(address, (gssize)strcspn(address, "?#"));
    g_string_replace(url, SECRET_MASK "@", "", 1);
    return text_is_web_url(url->str) && !strpbrk(url->str, "<$") ? g_strdup(url->str) : NULL;
}
