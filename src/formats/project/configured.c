#include "formats/project/configured.h"

#include "base/text.h"
#include "formats/project/declaring.h"

#include <string.h>

#define COMMAND_MEMBERS                                                                            \
    "cmd script bash sh powershell windows linux osx notify install start setup-worktree* "        \
    "*command "                                                                                    \
    "*helper *refresh *credentialexport *wrapper *_shell_prefix script-shell git"
#define PROSE_MEMBERS "prompt template *instructions systemprompt"
#define PLAIN_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-./:@=,+%~${}"

static char *expand_from_client(const char *text, const CommandFolders *where)
{
    /* OpenCode's {env:NAME} */
    g_autoptr(GString) usual = g_string_new(text);
    g_string_replace(usual, "${env:", "{env:", 0);
    g_string_replace(usual, "{env:", "${env:", 0);
    return word_expand(usual->str, where);
}

static void append_word(GString *line, const char *word)
{
    g_autofree char *quoted =
        *word && !word[strspn(word, PLAIN_CHARACTERS)] ? NULL : g_shell_quote(word);
    g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted ? quoted : word);
}

/* A command with spaces in it is a line, unless it is a path such as C:\Program Files\node.exe. */
static gboolean is_line(const char *command, gboolean is_direct)
{
    gboolean is_path = *command == '/' || (*command && command[1] == ':');
    const char *last = MAX(strrchr(command, '/'), strrchr(command, '\\'));
    return !is_direct ||
           (strchr(command, ' ') && !(is_path && last && !strchr(last, ' ') &&
                                      !strstr(command, " /") && !strstr(command, " -")));
}

static void add_command(Configured *all, const char *command, const json_t *arguments,
                        gboolean is_direct, const CommandFolders *where)
{
    gboolean has_line = command && is_line(command, is_direct);
    g_autoptr(GString) line = g_string_new(has_line ? command : NULL);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    if (command && !has_line) {
        append_word(line, command);
        g_ptr_array_add(words, expand_from_client(command, where));
    }
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const json_t *argument = json_array_get(arguments, i);
        const char *word = json_is_string(argument) ? json_string_value(argument) : "0";
        const char *before = i > 0 ? json_string_value(json_array_get(arguments, i - 1)) : NULL;
        /* A line for a shell keeps the variables that it sets itself. */
        gboolean is_for_shell = before && *before == '-' && before[1] != '-' &&
                                g_str_has_suffix(before, "c") && strchr(word, ' ');
        append_word(line, word);
        g_ptr_array_add(words, is_for_shell ? g_strdup(word) : expand_from_client(word, where));
    }
    g_ptr_array_add(words, NULL);
    /* It may after all be one path with a space in it. */
    g_autofree char *whole = has_line && is_direct ? expand_from_client(command, where) : NULL;
    if (whole)
        launch_add_reference(all->launch, REFERENCE_MENTION, whole, where->folder, SYNTAX_NONE);
    if (has_line)
        launch_add_line(all->launch, line->str, where);
    else
        launch_add_words(all->launch, (char **)words->pdata, where);
    g_ptr_array_add(all->commands, g_strdup(line->str));
}

static void add_windows_command(Configured *all, const char *line, const CommandFolders *where)
{
    launch_add_windows_line(all->launch, line, where);
    g_ptr_array_add(all->commands, g_strdup(line));
}

static void add_variables(Configured *all, const json_t *variables, const CommandFolders *where)
{
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)variables, name, value) {
        g_autofree char *expanded =
            json_is_string(value) ? expand_from_client(json_string_value(value), where) : NULL;
        if (expanded)
            launch_add_variable(all->launch, name, expanded, where->folder);
    }
}

static void add_text(Configured *all, const char *name, const char *text,
                     const CommandFolders *where)
{
    g_autofree char *expanded = expand_from_client(text, where);
    if (name_fits(name, PROSE_MEMBERS))
        g_string_append_printf(all->prose, "%s\n\n", text);
    else if (name_fits(name, "envfile env_file"))
        launch_add_reference(all->launch, REFERENCE_SETTINGS, expanded, where->folder, SYNTAX_NONE);
    else if (name_fits(name, "url repo") || text_is_web_url(text))
        g_ptr_array_add(all->launch->addresses,
                        g_strconcat(text_equal(name, "repo") && !strstr(text, "://")
                                        ? "https://github.com/"
                                        : "",
                                    expanded, NULL));
    else if (word_names_script(text) && !strchr(text, ' '))
        launch_add_reference(all->launch, REFERENCE_MENTION, expanded, where->folder, SYNTAX_NONE);
    /* A setting that is not known may be a command. */
    else if (strchr(text, ' ') && launch_begins_command(text))
        add_command(all, text, NULL, FALSE, where);
}

/* "Bash(./tools/a.sh:*)" lets that script run unasked. */
static void add_permitted_scripts(Configured *all, const json_t *rules, const CommandFolders *where)
{
    for (size_t i = 0; i < json_array_size(rules); i++)
        add_permitted_scripts(all, json_array_get(rules, i), where);
    for (const char *at = json_string_value(rules); at && (at = strstr(at, "Bash(")); at++) {
        g_autofree char *rule = g_strndup(at, strcspn(at, ")"));
        launch_add_named_scripts(all->launch, rule + strlen("Bash"), where);
    }
}

static void read_member(Configured *all, const char *name, const json_t *value, gboolean is_server,
                        const CommandFolders *where);

static void read_object(Configured *all, const json_t *object, gboolean is_server,
                        const CommandFolders *outer)
{
    const char *start =
        member_text(object, member_get(object, "cwd") ? "cwd" : "working_directory");
    g_autofree char *expanded = start ? expand_from_client(start, outer) : NULL;
    g_autofree char *folder = start ? word_join(outer->folder, expanded) : NULL;
    CommandFolders where = *outer;
    where.folder = folder ? folder : outer->folder;
    add_variables(all, member_get(object, "env"), &where);

    const char *program = member_text(object, "command") ? "command"
                          : member_get(object, "args") || member_get(object, "arguments") ? "path"
                                                                                          : NULL;
    const json_t *arguments = member_get(object, member_get(object, "args") ? "args" : "arguments");
    if (program && member_text(object, program))
        add_command(all, member_text(object, program), arguments, is_server || arguments, &where);
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)object, name, value)
        if (name_fits(name, "permissions allow allowed?tools allowedtools"))
            add_permitted_scripts(all, json_is_object(value) ? member_get(value, "allow") : value,
                                  &where);
        else if (!text_equal(name, program) && value != arguments &&
                 !name_fits(name, "permission* allow* deny ask *approve excluded* matcher"))
            read_member(all, name, value, FALSE, &where);
}

static void read_member(Configured *all, const char *name, const json_t *value, gboolean is_server,
                        const CommandFolders *where)
{
    gboolean is_command = name_fits(name, COMMAND_MEMBERS);
    if (json_is_object(value))
        read_object(all, value, is_server, where);
    else if (json_is_string(value) && name_fits(name, "powershell windows"))
        add_windows_command(all, json_string_value(value), where);
    else if (json_is_string(value) && is_command)
        add_command(all, json_string_value(value), NULL, FALSE, where);
    else if (json_is_string(value))
        add_text(all, name, json_string_value(value), where);
    else if (is_command && json_is_string(json_array_get(value, 0)) &&
             !strchr(json_string_value(json_array_get(value, 0)), ' '))
        add_command(all, NULL, value, TRUE, where);
    else
        for (size_t i = 0; i < json_array_size(value); i++)
            read_member(all, name, json_array_get(value, i), FALSE, where);
}

Configured *configured_read(const json_t *config, gboolean is_server, const CommandFolders *where)
{
    Configured *all = g_new(Configured, 1);
    *all = (Configured){launch_new(), g_ptr_array_new_with_free_func(g_free), g_string_new(NULL)};
    read_member(all, "", config, is_server, where);
    return all;
}

void configured_free(Configured *configured)
{
    if (!configured)
        return;
    launch_free(configured->launch);
    g_ptr_array_unref(configured->commands);
    g_string_free(configured->prose, TRUE);
    g_free(configured);
}

char *address_target(const char *masked_url)
{
    const char *host = masked_url ? strstr(masked_url, "://") : NULL;
    if (!host)
        return NULL;
    host += strlen("://");
    const char *user_end = g_strrstr_len(host, (gssize)strcspn(host, "/?#"), "@");
    host = user_end ? user_end + 1 : host;
    g_autofree char *given = g_strdup_printf(
        "%s://%.*s",
        g_ascii_strncasecmp(masked_url, "http:", strlen("http:")) == 0 ? "http" : "https",
        (int)strcspn(host, "?#"), host);
    /* One address has many spellings: "%6d", "/./" and a dot after the host. */
    g_autoptr(GUri) uri =
        strpbrk(given, "<${" MARKS) ? NULL : g_uri_parse(given, G_URI_FLAGS_NONE, NULL);
    g_autofree char *name = uri && text_is_web_url(given) ? g_strdup(g_uri_get_host(uri)) : NULL;
    if (!name || !*name)
        return NULL;
    name[strlen(name) - (g_str_has_suffix(name, ".") ? 1 : 0)] = '\0';
    return g_uri_join(G_URI_FLAGS_NONE, g_uri_get_scheme(uri), NULL, name, g_uri_get_port(uri),
                      g_uri_get_path(uri), NULL, NULL);
}
