#include "formats/project/shell.h"

#include "base/json.h"
#include "base/text.h"
#include "formats/syntax/syntax.h"

#include <string.h>

enum {
    MAX_DEPTH = 16,
    /* Assignments could otherwise double a value without end. */
    MAX_VALUE_BYTES = 4096,
};

/* The folder to return to when a subshell ends. */
typedef struct {
    guint32 end;
    char *folder;
} Subshell;

typedef struct {
    const Syntax *syntax;
    CommandFolders where;
    char *folder;
    const json_t *inherited;
    json_t *variables;
    GArray *subshells;
    GHashTable *inputs; /* what each command reads, by the byte at which it starts */
    GPtrArray *commands;
} Shell;

static char *expand(const Shell *shell, TSNode node, int depth);

static char *expand_variable(const Shell *shell, const char *name)
{
    if (word_is_in(name, "0 BASH_SOURCE BASH_SOURCE[0]"))
        return g_strdup(shell->where.script ? shell->where.script : MARK_OUTSIDE);
    const char *value = member_text(shell->variables, name);
    if (!value)
        value = word_client_variable(name, &shell->where);
    if (!value)
        value = member_text(shell->inherited, name);
    if (!value && strchr(name, '['))
        value = MARK_COMPUTED;
    return g_strdup(value ? value : g_ascii_isalpha(*name) ? MARK_OUTSIDE : MARK_COMPUTED);
}

static char *folder_of(const char *word)
{
    return g_strconcat(word, "/..", NULL);
}

/* ${NAME}, ${NAME:-default} and ${NAME%...}. */
static char *expand_braces(const Shell *shell, TSNode node, int depth)
{
    g_auto(SyntaxChildren) parts = syntax_children(node);
    if (!syntax_children_next(&parts))
        return g_strdup(MARK_COMPUTED);
    g_autofree char *name = syntax_text(shell->syntax, parts.node);
    g_autofree char *value = expand_variable(shell, name);
    const char *operation = shell->syntax->text + ts_node_end_byte(parts.node);
    if (ts_node_start_byte(parts.node) != ts_node_start_byte(node) + strlen("${"))
        return g_strdup(MARK_COMPUTED);
    if (g_str_has_prefix(operation, "%/*}"))
        return folder_of(value);
    operation += *operation == ':';
    if (!*operation || !strchr("}-=?", *operation))
        return g_strdup(MARK_COMPUTED);
    if (strchr("}?", *operation) || !strpbrk(value, MARK_OUTSIDE))
        return g_steal_pointer(&value);
    GString *fallback = g_string_new(NULL);
    while (syntax_children_next(&parts)) {
        g_autofree char *part = expand(shell, parts.node, depth);
        g_string_append(fallback, part);
    }
    return g_string_free(fallback->len ? fallback : g_string_assign(fallback, value), FALSE);
}

static GStrv words_of(const Shell *shell, TSNode command, int depth)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_auto(SyntaxChildren) parts = syntax_children(command);
    while (syntax_children_next(&parts)) {
        if (!syntax_children_at(&parts, "name") && !syntax_children_at(&parts, "argument"))
            continue;
        g_autofree char *word = expand(shell, parts.node, depth);
        /* A bare variable that holds a command and its arguments is split. */
        gboolean splits = syntax_children_at(&parts, "name") &&
                          shell->syntax->text[ts_node_start_byte(parts.node)] == '$' &&
                          *word != *MARK_ROOT && *word;
        g_auto(GStrv) pieces = splits ? g_strsplit(word, " ", -1) : NULL;
        g_strv_builder_addv(words, pieces ? (const char **)pieces : (const char *[]){word, NULL});
    }
    return g_strv_builder_end(words);
}

static const char *last_operand(char **words)
{
    return words[1] ? words[g_strv_length(words) - 1] : MARK_OUTSIDE;
}

/* What these print only tells where the user's own tools are. */
static gboolean sets_up_shell(const char *command)
{
    g_autofree char *program = command ? word_program(command) : NULL;
    return word_is_in(program, "brew mise direnv pyenv rbenv nodenv fnm conda ssh-agent go");
}

/* The usual ways in which a script finds its own folder, or the project's. */
static char *expand_output(const Shell *shell, TSNode node, int depth)
{
    g_autofree char *folder = g_strdup(shell->folder);
    g_auto(SyntaxWalk) walk = syntax_walk(node);
    while (syntax_walk_next(&walk)) {
        if (!syntax_is(walk.node, "command"))
            continue;
        walk.skip_children = TRUE;
        g_auto(GStrv) words = words_of(shell, walk.node, depth);
        if (text_equal(*words, "cd")) {
            g_autofree char *before = folder;
            folder = word_join(before, last_operand(words));
        } else if (text_equal(*words, "pwd")) {
            return g_steal_pointer(&folder);
        } else if (text_equal(*words, "dirname")) {
            return folder_of(last_operand(words));
        } else if (word_is_in(*words, "realpath readlink")) {
            return word_join(folder, last_operand(words));
        } else if (text_equal(*words, "git") &&
                   g_strv_contains((const char **)words, "--show-toplevel")) {
            return g_strdup(MARK_ROOT);
        } else {
            return g_strdup(word_is_in(*words, "which command mktemp") || sets_up_shell(*words)
                                ? MARK_OUTSIDE
                                : MARK_COMPUTED);
        }
    }
    return g_strdup(MARK_COMPUTED);
}

/* `escapable` is NULL where a backslash escapes any character. */
static void append_unescaped(GString *out, const char *at, const char *end, const char *escapable)
{
    for (; at < end; at++) {
        at += *at == '\\' && at + 1 < end && (!escapable || strchr(escapable, at[1]));
        g_string_append_c(out, *at);
    }
}

/* Text between the parts belongs to the word too. */
static char *expand_parts(const Shell *shell, TSNode node, int depth)
{
    gboolean is_quoted = syntax_is(node, "string");
    const char *escapable = is_quoted ? "\"\\$`" : NULL;
    const char *at = shell->syntax->text + ts_node_start_byte(node) + is_quoted;
    GString *out = g_string_new(NULL);
    g_auto(SyntaxChildren) parts = syntax_children(node);
    while (syntax_children_next(&parts)) {
        if (syntax_is(parts.node, "string_content"))
            continue;
        /* The grammar counts blanks before an expansion as part of it. */
        const char *start = shell->syntax->text + ts_node_start_byte(parts.node);
        append_unescaped(out, at, start + strspn(start, " \t\n"), escapable);
        g_autofree char *part = expand(shell, parts.node, depth);
        g_string_append(out, part);
        at = shell->syntax->text + ts_node_end_byte(parts.node);
    }
    append_unescaped(out, at, shell->syntax->text + ts_node_end_byte(node) - is_quoted, escapable);
    return g_string_free(out, FALSE);
}

static char *expand(const Shell *shell, TSNode node, int depth)
{
    if (ts_node_is_null(node))
        return g_strdup("");
    if (++depth > MAX_DEPTH)
        return g_strdup(MARK_COMPUTED);
    if (word_is_in(ts_node_type(node), "word number string concatenation command_name array"))
        return expand_parts(shell, node, depth);
    if (syntax_is(node, "expansion"))
        return expand_braces(shell, node, depth);
    if (syntax_is(node, "command_substitution"))
        return expand_output(shell, node, depth);
    g_autofree char *text = syntax_text(shell->syntax, node);
    if (syntax_is(node, "simple_expansion") && strchr(text, '$'))
        return expand_variable(shell, strchr(text, '$') + 1);
    if (syntax_is(node, "raw_string") && strlen(text) >= 2)
        return g_strndup(text + 1, strlen(text) - 2);
    return g_strdup(MARK_COMPUTED);
}

static void command_free(ShellCommand *command)
{
    g_strfreev(command->words);
    g_free(command->variable);
    g_free(command->value);
    g_free(command->folder);
    g_free(command->input);
    g_free(command);
}

static ShellCommand *add_command(Shell *shell, GStrv words)
{
    ShellCommand *command = g_new(ShellCommand, 1);
    *command = (ShellCommand){words, .folder = g_strdup(shell->folder)};
    g_ptr_array_add(shell->commands, command);
    return command;
}

static void assign(Shell *shell, const char *name, const char *value)
{
    if (strlen(value) > MAX_VALUE_BYTES)
        value = MARK_COMPUTED;
    member_set_text(shell->variables, name, value);
    ShellCommand *command = add_command(shell, NULL);
    command->variable = g_strdup(name);
    command->value = g_strdup(value);
}

static void take_assignment(Shell *shell, TSNode node)
{
    g_autofree char *name = syntax_text(shell->syntax, syntax_field(node, "name"));
    g_autofree char *value = expand(shell, syntax_field(node, "value"), 0);
    g_autofree char *before = g_strdup(member_text(shell->variables, name));
    assign(shell, name,
           g_strdelimit(value, syntax_is(syntax_field(node, "value"), "array") ? "()" : "", ' '));
    /* Of two values in two branches, either may hold. */
    if (before && *before && !text_equal(before, value) && !strstr(value, before) &&
        word_is_in(ts_node_type(ts_node_parent(node)),
                   "if_statement else_clause elif_clause case_item list do_group"))
        member_set_text(shell->variables, name, MARK_COMPUTED);
}

/* Each value is noted, and the body sees none of them in particular. */
static void take_loop(Shell *shell, TSNode node)
{
    g_autofree char *name = syntax_text(shell->syntax, syntax_field(node, "variable"));
    g_auto(SyntaxChildren) parts = syntax_children(node);
    while (syntax_children_next(&parts)) {
        g_autofree char *value =
            syntax_children_at(&parts, "value") ? expand(shell, parts.node, 0) : NULL;
        if (value)
            assign(shell, name, value);
    }
    member_set_text(shell->variables, name, MARK_COMPUTED);
}

/* Takes `folder`. */
static void move_to(Shell *shell, char *folder)
{
    g_autofree char *given = folder;
    g_free(shell->folder);
    shell->folder = g_strdup(strlen(given) > MAX_VALUE_BYTES ? MARK_COMPUTED : given);
    shell->where.folder = shell->folder;
}

/* What comes before a command's name holds for that command, so it is taken first. */
static void take_command(Shell *shell, TSNode node)
{
    g_auto(SyntaxChildren) parts = syntax_children(node);
    gboolean has_input = FALSE;
    while (syntax_children_next(&parts)) {
        if (syntax_is(parts.node, "variable_assignment"))
            take_assignment(shell, parts.node);
        has_input |= syntax_is(parts.node, "herestring_redirect");
    }
    ShellCommand *command = add_command(shell, words_of(shell, node, 0));
    command->input = g_strdup(
        has_input ? MARK_COMPUTED
                  : g_hash_table_lookup(shell->inputs, GUINT_TO_POINTER(ts_node_start_byte(node))));
    if (word_is_in(*command->words, "cd pushd"))
        move_to(shell, word_join(shell->folder, last_operand(command->words)));
    if (text_equal(*command->words, "read"))
        for (char **name = command->words + 1; *name; name++)
            member_set_text(shell->variables, *name, MARK_COMPUTED);
}

/* Takes `input`. It goes to the last command of a list. */
static void give_input(Shell *shell, TSNode reader, char *input)
{
    while (syntax_is(reader, "list") || syntax_is(reader, "pipeline"))
        reader = ts_node_named_child(reader, ts_node_named_child_count(reader) - 1);
    g_hash_table_insert(shell->inputs, GUINT_TO_POINTER(ts_node_start_byte(reader)), input);
}

static void take_pipeline(Shell *shell, TSNode node)
{
    g_auto(SyntaxChildren) parts = syntax_children(node);
    while (syntax_children_next(&parts))
        if (ts_node_start_byte(parts.node) > ts_node_start_byte(node))
            give_input(shell, parts.node, g_strdup(MARK_COMPUTED));
}

static void take_redirections(Shell *shell, TSNode node)
{
    TSNode body = syntax_field(node, "body");
    g_auto(SyntaxChildren) parts = syntax_children(node);
    while (!ts_node_is_null(body) && syntax_children_next(&parts)) {
        if (shell->syntax->text[ts_node_start_byte(parts.node)] != '<')
            continue;
        give_input(shell, body, g_strdup(MARK_COMPUTED));
        g_auto(SyntaxChildren) inner = syntax_children(parts.node);
        while (syntax_children_next(&inner))
            if (syntax_is(inner.node, "heredoc_body"))
                give_input(shell, body, syntax_text(shell->syntax, inner.node));
    }
}

static void leave_subshells(Shell *shell, guint32 position)
{
    while (shell->subshells->len > 0) {
        const Subshell *last =
            &g_array_index(shell->subshells, Subshell, shell->subshells->len - 1);
        if (position < last->end)
            return;
        move_to(shell, last->folder);
        g_array_set_size(shell->subshells, shell->subshells->len - 1);
    }
}

static void take_node(Shell *shell, TSNode node)
{
    const char *type = ts_node_type(node);
    leave_subshells(shell, ts_node_start_byte(node));
    if (text_equal(type, "command"))
        take_command(shell, node);
    else if (text_equal(type, "variable_assignment"))
        take_assignment(shell, node);
    else if (text_equal(type, "for_statement"))
        take_loop(shell, node);
    else if (text_equal(type, "pipeline"))
        take_pipeline(shell, node);
    else if (text_equal(type, "redirected_statement"))
        take_redirections(shell, node);
    else if (word_is_in(type, "subshell command_substitution"))
        g_array_append_vals(shell->subshells,
                            &(Subshell){ts_node_end_byte(node), g_strdup(shell->folder)}, 1);
}

GPtrArray *shell_commands(const char *text, const json_t *variables, const CommandFolders *where,
                          gboolean *is_whole)
{
    GPtrArray *commands = g_ptr_array_new_with_free_func((GDestroyNotify)command_free);
    g_autoptr(Syntax) syntax =
        syntax_parse(SYNTAX_SHELL, text, strlen(text), SYNTAX_DEFAULT_MICROSECONDS, NULL);
    *is_whole = syntax && !ts_node_has_error(syntax->root);
    if (!syntax)
        return commands;
    g_autoptr(json_t) assigned = json_object();
    g_autoptr(GArray) subshells = g_array_new(FALSE, FALSE, sizeof(Subshell));
    g_autoptr(GHashTable) inputs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Shell shell = {syntax, *where, NULL, variables, assigned, subshells, inputs, commands};
    move_to(&shell, g_strdup(where->folder));
    g_auto(SyntaxWalk) walk = syntax_walk(syntax->root);
    while (syntax_walk_next(&walk))
        take_node(&shell, walk.node);
    leave_subshells(&shell, G_MAXUINT32);
    g_free(shell.folder);
    return commands;
}
