#include "app/company/launch_targets.h"

#include "base/text.h"
#include "formats/project/configured.h"
#include "formats/project/secrets.h"
#include "formats/project/server.h"
#include "rules/company/naming.h"

#include <string.h>

enum {
    LONGEST_COMMAND = 900
};

char *command_target(const char *const *masked)
{
    /* A fingerprint differs with the server's name, which only a configuration has. */
    g_autoptr(GRegex) fingerprint = g_regex_new("<secret [^>]*>", G_REGEX_RAW, 0, NULL);
    g_autofree char *whole = command_text(masked);
    g_autofree char *text =
        g_regex_replace_literal(fingerprint, whole, -1, 0, SECRET_MASK, 0, NULL);
    return *text && strlen(text) <= LONGEST_COMMAND ? g_strconcat(KEY_COMMAND, text, NULL) : NULL;
}

char *host_target(const char *address)
{
    const char *start = strstr(address, "://");
    g_autofree char *origin =
        start ? g_strndup(address, (size_t)(start - address) + 3 + strcspn(start + 3, "/?#"))
              : NULL;
    /* A first label that is a variable stands for any. */
    char *dot = origin ? strchr(origin, '.') : NULL;
    for (char *at = dot ? strstr(origin, "://") + 3 : NULL; at && at < dot; at++)
        if (strchr(MARKS "${}", *at))
            *at = 'x';
    g_autoptr(GUri) uri = origin && !strpbrk(origin, MARKS "${")
                              ? g_uri_parse(origin, G_URI_FLAGS_ENCODED, NULL)
                              : NULL;
    return uri && !text_is_empty(g_uri_get_host(uri))
               ? g_strconcat(KEY_HOST, g_uri_get_host(uri), NULL)
               : NULL;
}

static void add_target(json_t *targets, const char *text)
{
    if (text && !json_list_has(targets, text))
        json_array_append_new(targets, json_text(text));
}

static void add_package(json_t *targets, const Package *package)
{
    g_autoptr(GArray) names = namings_new();
    if (package && !package_is_fetched_directly(package))
        namings_add_package(names, package);
    g_autofree char *text = names->len > 0 ? naming_text(&g_array_index(names, Naming, 0)) : NULL;
    add_target(targets, text);
}

static json_t *server_of(const char *const *words)
{
    json_t *server = json_pack("{s:o, s:[]}", "command", json_text(words[0]), "args");
    while (*++words)
        json_array_append_new(member_get(server, "args"), json_text(*words));
    return server;
}

static GStrv masked_words(const char *const *words)
{
    g_autoptr(json_t) server = server_of(words);
    g_autoptr(Secrets) secrets = secrets_new();
    g_autoptr(json_t) masked = secrets_mask_config(secrets, "", "", server);
    return server_words(masked);
}

json_t *launch_targets(const char *const *words)
{
    json_t *targets = json_array();
    if (!*words)
        return targets;
    g_autoptr(json_t) server = server_of(words);
    g_autoptr(Secrets) secrets = secrets_new();
    Configured *configured =
        configured_read(server, TRUE, &(CommandFolders){MARK_ROOT, MARK_ROOT, MARK_ROOT});
    const Launch *launch = configured->launch;
    g_autofree char *bridged = launch->bridged ? secrets_mask_text(secrets, launch->bridged) : NULL;
    g_autofree char *address = address_target(bridged);
    add_target(targets, address);
    g_autofree char *host = launch->bridged && !address ? host_target(launch->bridged) : NULL;
    add_target(targets, host);
    add_package(targets, launch->main);
    for (guint i = 0; i < launch->packages->len; i++)
        add_package(targets, launch->packages->pdata[i]);

    if (json_array_size(targets) == 0) {
        g_auto(GStrv) masked = masked_words(words);
        g_autofree char *command = command_target((const char *const *)masked);
        add_target(targets, command);
    }
    configured_free(configured);
    return targets;
}

const char *launch_line_in(const char *text)
{
    if (g_str_has_prefix(text, KEY_COMMAND))
        return text + strlen(KEY_COMMAND);
    if (!strchr(text, ' ') || launch_begins_command(text))
        return strchr(text, ' ') ? text : NULL;
    /* A wrapper may stand before the launcher. */
    g_autoptr(Launch) launch = launch_new();
    launch_add_line(launch, text, &(CommandFolders){MARK_OUTSIDE, MARK_OUTSIDE, MARK_OUTSIDE});
    return launch->packages->len > 0 ? text : NULL;
}

char *launch_line_target(const char *text)
{
    g_auto(GStrv) words = NULL;
    const char *line = launch_line_in(text);
    if (!line || !g_shell_parse_argv(line, NULL, &words, NULL))
        return NULL;
    g_autoptr(json_t) targets = launch_targets((const char *const *)words);
    return g_strdup(json_string_value(json_array_get(targets, 0)));
}

gboolean words_hold_secret(const char *const *words)
{
    g_auto(GStrv) masked = masked_words(words);
    for (guint i = 0; masked[i] && words[i]; i++)
        if (strstr(masked[i], SECRET_MASK) && !strstr(words[i], SECRET_MASK))
            return TRUE;
    return FALSE;
}
