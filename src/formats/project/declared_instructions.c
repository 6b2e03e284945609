/* Instruction files, subagents and commands: what they can run or permit, apart from their prose.
 */
#include "formats/project/declaring.h"

#include "base/digest.h"
#include "formats/project/words.h"
#include "formats/skills/front_matter.h"

#include <string.h>

#define PERMITTING                                                                                 \
    "*tool* *permission* *allow* *approv* *hook* *mcp* *sandbox* shell bash command* exec* "       \
    "isolation mode readonly agent disable*"
#define PROSE                                                                                      \
    "description prompt instructions *_instructions custominstructions roledefinition whentouse "  \
    "systemprompt welcomemessage title activities"

static void add_command(json_t *commands, const char *start, const char *end)
{
    g_autofree char *command = g_strstrip(g_strndup(start, (size_t)(end - start)));
    if (*command)
        json_array_append_new(commands, json_pack("{so}", "command", json_text(command)));
}

/* Gemini's !{...} may hold braces of its own. */
static const char *closing_brace(const char *at)
{
    for (int depth = 0; *at; at++) {
        depth += (*at == '{') - (*at == '}');
        if (depth == 0)
            break;
    }
    return at;
}

/* What a client runs before the model sees the text: !`command`, a fence opened with !, and
 * !{command}. */
static json_t *commands_in(const char *text, gboolean has_braces)
{
    json_t *commands = json_array();
    for (const char *at = text; (at = strchr(at, '!')); at++) {
        const char *end = NULL;
        if (at - text >= 3 && g_str_has_prefix(at - 3, "```"))
            end = strstr(at, "```") ? strstr(at, "```") : at + strlen(at);
        else if (at[1] == '`' && (at == text || g_ascii_isspace(at[-1]) || strchr(":=(", at[-1])))
            end = strchr(at + 2, '`');
        else if (at[1] == '{' && has_braces)
            end = closing_brace(at + 1);
        if (!end)
            continue;
        add_command(commands, at + (strchr("`{", at[1]) && end > at + 1 ? 2 : 1), end);
        at = end - 1;
    }
    return commands;
}

/* "@docs/style.md" brings that file into the prompt. */
static void link_imports(const Declaring *declaring, const char *text)
{
    for (const char *at = text; (at = strchr(at, '@')); at++) {
        if (at > text && !g_ascii_isspace(at[-1]))
            continue;
        g_autofree char *path = g_strndup(at + 1, strcspn(at + 1, " \t\n),;`*"));
        if (g_str_has_suffix(path, "."))
            path[strlen(path) - 1] = '\0';
        g_autoptr(json_t) name = json_text(path);
        if (*path)
            declare_linked(declaring, name, HOLDS_INSTRUCTIONS);
    }
}

/* A script that the text tells the agent to run from its plugin. */
static json_t *scripts_in(const char *text)
{
    json_t *scripts = json_array();
    g_autoptr(json_t) seen = json_object();
    for (const char *at = text; (at = strstr(at, "PLUGIN_ROOT")); at++) {
        const char *path = at + strlen("PLUGIN_ROOT");
        path += strspn(path, "}\"");
        g_autofree char *word =
            g_strdup_printf("${PLUGIN_ROOT}%.*s", (int)strcspn(path, " \t\n\"'`):,;"), path);
        if (*path == '/' && word_names_script(word) && !json_object_get(seen, word) &&
            json_object_set_new_nocheck(seen, word, json_true()) == 0)
            json_array_append_new(scripts, json_text(word));
    }
    return scripts;
}

static void move_prose(json_t *value, GString *prose)
{
    const char *name;
    json_t *inner;
    void *next;
    size_t i;
    json_object_foreach_safe(value, next, name, inner) {
        if (!json_is_string(inner) || !name_fits(name, PROSE)) {
            move_prose(inner, prose);
            continue;
        }
        g_string_append_printf(prose, "%s\n\n", json_string_value(inner));
        json_object_del(value, name);
    }
    json_array_foreach(value, i, inner)
        move_prose(inner, prose);
}

/* Broken YAML is read line by line, which would miss these ways to write a key or a value. */
static gboolean may_hide_members(const char *text)
{
    return g_regex_match_simple(
        "(?m)^(?:[\"'][^\n]*[\"'] *:|\\s*(?:[?{] |<<))|: +[*&!]\\w+\\s*$|: +&\\w", text,
        G_REGEX_RAW, 0);
}

static json_t *permitting_members(const char *text)
{
    FrontMatter front = front_matter_read(text, strlen(text));
    g_autofree char *head = g_strndup(text, front.body_offset);
    const char *name;
    json_t *value;
    void *next;
    json_object_foreach_safe(front.fields, next, name, value) {
        gboolean is_lost =
            front.state == FRONT_MATTER_BROKEN && name_fits(name, "hooks mcp*servers");
        g_autofree char *unread = g_strconcat("unread ", name, NULL);
        if (is_lost && json_is_string(value))
            member_set(front.fields, unread, json_pack("{sO}", "command", value));
        if ((is_lost && json_is_string(value)) || !name_fits(name, PERMITTING))
            json_object_del(front.fields, name);
    }
    if (front.state == FRONT_MATTER_BROKEN && may_hide_members(head))
        member_set_text(front.fields, "front matter", head);
    return front.fields;
}

static void set_unless_empty(json_t *config, const char *name, json_t *list)
{
    g_autoptr(json_t) owned = list;
    if (json_array_size(list) > 0)
        json_object_set(config, name, list);
}

gboolean declare_instructions(const Declaring *declaring, const char *path, const char *text,
                              GError **error)
{
    gboolean can_run = declaring->row->holds == HOLDS_COMMAND;
    DocumentSyntax syntax = can_run ? document_syntax_of(path) : DOCUMENT_PROSE;
    g_autoptr(json_t) config = !can_run                   ? json_object()
                               : syntax == DOCUMENT_PROSE ? permitting_members(text)
                                                          : document_parse(syntax, text, error);
    if (config && !json_is_object(config))
        return fail(error, ERROR_INPUT, "it must hold an object");
    g_autofree char *name = g_path_get_basename(path);
    if (!config)
        return FALSE;
    declare(declaring, ITEM_INSTRUCTIONS, name, NULL, json_incref(config));
    if (!declare_servers(declaring, config, error) || !declare_hooks(declaring, config, error))
        return FALSE;
    settle_order(config, FALSE);
    if (syntax != DOCUMENT_PROSE) {
        move_prose(config, declaring->all->prose);
        text = declaring->all->prose->str;
    }
    link_imports(declaring, text);
    if (can_run) {
        set_unless_empty(config, "runs", commands_in(text, syntax == DOCUMENT_TOML));
        /* Windsurf then runs the workflow's commands unasked. */
        if (strstr(text, "// turbo"))
            member_set_text(config, "sha256", digest_text(text).hex);
        set_unless_empty(config, "scripts", scripts_in(text));
    }
    return TRUE;
}
