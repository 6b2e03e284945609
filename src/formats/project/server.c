#include "formats/project/server.h"

#include "base/json_write.h"
#include "base/text.h"
#include "formats/project/words.h"

static const char *const url_keys[] = {"url", "serverUrl", "httpUrl", "uri"};

const char *server_url(const json_t *server)
{
    for (size_t i = 0; i < G_N_ELEMENTS(url_keys); i++)
        if (!text_is_empty(member_text(server, url_keys[i])))
            return member_text(server, url_keys[i]);
    return NULL;
}

gboolean server_is_likely(const json_t *value)
{
    return member_get(value, "command") || server_url(value);
}

/* Fails when both names have values that differ, since clients differ in which they take. */
static gboolean move_member(json_t *from, const char *name, json_t *to, const char *usual)
{
    g_autoptr(json_t) value = json_incref(member_get(from, name));
    if (!value)
        return TRUE;
    json_object_del(from, name);
    if (member_get(to, usual) && !json_equal(member_get(to, usual), value))
        return FALSE;
    json_object_set(to, usual, value);
    return TRUE;
}

/* Cline nests the connection under `transport`, and Zed once did under `command`. */
static gboolean unnest(json_t *server, const char *member)
{
    if (!json_is_object(member_get(server, member)))
        return TRUE;
    g_autoptr(json_t) inner = json_incref(member_get(server, member));
    json_object_del(server, member);
    for (void *at; (at = json_object_iter(inner));) {
        g_autofree char *name = g_strdup(json_object_iter_key(at));
        if (!move_member(inner, name, server, text_equal(name, "path") ? "command" : name))
            return FALSE;
        json_object_del(inner, name);
    }
    return TRUE;
}

/* OpenCode has the arguments in the command. */
static gboolean split_command(json_t *server)
{
    json_t *words = member_get(server, "command");
    if (!json_is_array(words))
        return TRUE;
    if (member_get(server, "args"))
        return FALSE;
    json_object_set(server, "args", words);
    member_set(server, "command", json_incref(json_array_get(words, 0)));
    json_array_remove(words, 0);
    return TRUE;
}

/* Codex has three ways to give a header. */
static void gather_headers(json_t *server)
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
    if (json_object_size(headers) == 0 || member_get(server, "headers"))
        return;
    json_object_del(server, "http_headers");
    json_object_del(server, "env_http_headers");
    json_object_del(server, "bearer_token_env_var");
    json_object_set(server, "headers", headers);
}

static void drop_empty_members(json_t *server)
{
    const char *name;
    json_t *value;
    void *next;
    json_object_foreach_safe(server, next, name, value)
        /* An empty list of the tools to offer is not the same as none. */
        if (json_is_null(value) || ((json_is_array(value) || json_is_object(value)) &&
                                    json_array_size(value) + json_object_size(value) == 0 &&
                                    !word_is_in(name, "includeTools enabled_tools tools")))
            json_object_del(server, name);
}

static gboolean check(const char *name, const json_t *server, gboolean needs_launch, GError **error)
{
    if (member_get(server, "command") && !member_text(server, "command"))
        return fail(error, ERROR_INPUT, "the command of server '%s' must be text", name);
    if (needs_launch && !server_url(server) && text_is_empty(member_text(server, "command")))
        return fail(error, ERROR_INPUT, "server '%s' has neither a command nor a url", name);
    /* Clients differ in which they take, so the one that was checked might not be in use. */
    for (size_t i = 0; i < G_N_ELEMENTS(url_keys); i++)
        if (!text_is_empty(member_text(server, url_keys[i])) &&
            !text_equal(member_text(server, url_keys[i]), server_url(server)))
            return fail(error, ERROR_INPUT, "server '%s' has two different addresses; keep one",
                        name);
    if (member_get(server, "args") && !json_is_array(member_get(server, "args")))
        return fail(error, ERROR_INPUT, "the args of server '%s' must be a list", name);
    static const char *const tables[] = {"env", "headers"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        if (member_get(server, tables[i]) && !json_is_object(member_get(server, tables[i])))
            return fail(error, ERROR_INPUT, "the %s of server '%s' must be an object", tables[i],
                        name);
    return TRUE;
}

json_t *server_read(const char *name, const json_t *given, gboolean needs_launch, GError **error)
{
    if (!json_is_object(given))
        return fail_null(error, ERROR_INPUT, "server '%s' must be an object", name);
    g_autoptr(json_t) server = json_deep_copy(given);
    if (!unnest(server, "transport") || !unnest(server, "command") || !split_command(server) ||
        !move_member(server, "cmd", server, "command") ||
        !move_member(server, "envs", server, "env") ||
        !move_member(server, "environment", server, "env"))
        return fail_null(error, ERROR_INPUT, "server '%s' is launched in two ways; keep one", name);
    gather_headers(server);
    drop_empty_members(server);
    return check(name, server, needs_launch, error) ? g_steal_pointer(&server) : NULL;
}

GStrv server_words(const json_t *server)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const char *command = member_text(server, "command");
    if (command)
        g_strv_builder_add(words, command);
    for (size_t i = 0; command && i < json_array_size(member_get(server, "args")); i++) {
        const json_t *word = json_array_get(member_get(server, "args"), i);
        g_autofree char *other = json_is_string(word) ? NULL : json_write(word, JSON_STYLE_COMPACT);
        g_strv_builder_add(words, other ? other : json_string_value(word));
    }
    return g_strv_builder_end(words);
}

char **guarded_command(char **words)
{
    g_autofree char *program = *words ? word_program(*words) : NULL;
    gboolean is_guard = FALSE;
    for (char **word = words; text_equal(program, "assay") && *word; word++) {
        if (text_equal(*word, "--"))
            return is_guard ? word + 1 : words;
        is_guard |= text_equal(*word, "guard");
    }
    return words;
}
