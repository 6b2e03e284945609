#include "scan/code/translate.h"

#include "base/ascii.h"

#include <string.h>

/* The grammar lacks `3<>file`, which the reader takes `3< file` for, and takes the 0 of `0<file`
 * for a word. */
char *shell_respelt(CodeText code)
{
    if (!ascii_find(code.text, code.length, "<>") && !ascii_find(code.text, code.length, " 0<"))
        return NULL;
    char *copy = g_strndup(code.text, code.length);
    for (char *at = copy + 1; (at = strchr(at, '<')); at++) {
        if (at[1] == '>' && strchr(G_CSET_DIGITS "} ", at[-1]))
            at[1] = ' ';
        if (at - copy >= 2 && at[-1] == '0' && at[-2] == ' ')
            at[-1] = ' ';
    }
    return copy;
}

static Node *inside(Translation *translation, TSNode node, guint32 before, guint32 after,
                    Escapes escapes)
{
    return translate_string(translation, node, ts_node_start_byte(node) + before,
                            ts_node_end_byte(node) - after, escapes);
}

static Node *word(Translation *translation, TSNode node)
{
    return inside(translation, node, 0, 0, ESCAPES_SHELL_WORD);
}

static Node *string(Translation *translation, TSNode node)
{
    return inside(translation, node, 1, 1, ESCAPES_SHELL_QUOTED);
}

static Node *raw_string(Translation *translation, TSNode node)
{
    return inside(translation, node, 1, 1, ESCAPES_NONE);
}

static Node *c_string(Translation *translation, TSNode node)
{
    return inside(translation, node, 2, 1, ESCAPES_C);
}

static Node *heredoc_body(Translation *translation, TSNode node)
{
    return inside(translation, node, 0, 0, ESCAPES_SHELL_QUOTED);
}

static const char *variable_name(Translation *translation, TSNode node)
{
    return node_source(translation,
                       syntax_is(node, "subscript") ? syntax_field(node, "name") : node);
}

static Node *expansion(Translation *translation, TSNode node)
{
    TSNode sign = syntax_field(node, "operator");
    const char *operation = ts_node_is_null(sign) ? ":?" : ts_node_type(sign);
    g_auto(SyntaxChildren) children = syntax_children(node);
    if (!syntax_children_next(&children))
        return translate_nothing(translation, node);
    Node *variable =
        node_with_text(translation, node, NODE_VARIABLE, variable_name(translation, children.node));
    gboolean is_length = ts_node_start_byte(node) + 3 == ts_node_start_byte(children.node) &&
                         g_str_equal(operation, "#");
    Nodes rest = {0};
    while (syntax_children_next(&children))
        nodes_add(&rest, translate(translation, children.node));
    Node *operand = node_new(translation, node, NODE_JOIN, rest.first, NULL);

    operation += *operation == ':' && operation[1];
    if (*operation == '-' || *operation == '=')
        return node_new(translation, node, NODE_EITHER, variable, operand);
    if (*operation == '?')
        return node_new(translation, node, NODE_SEQUENCE, operand, variable);
    if (*operation == '+')
        return node_new(translation, node, NODE_EITHER, translate_nothing(translation, node),
                        operand);
    return node_new(translation, node, is_length ? NODE_TEST : NODE_MIX, variable, operand);
}

static Node *assignment_of(Translation *translation, TSNode node, NodeKind kind)
{
    const char *name = variable_name(translation, syntax_field(node, "name"));
    if (syntax_is(ts_node_child(node, 1), "+=") || syntax_is(first_child(node), "subscript"))
        kind = NODE_APPEND;
    Node *assigned =
        node_new(translation, node, kind, node_with_text(translation, node, NODE_NAME, name),
                 translate_field(translation, node, "value"));
    /* It prints nothing. */
    return node_new(translation, node, NODE_SEQUENCE, assigned,
                    translate_nothing(translation, node));
}

static Node *assignment(Translation *translation, TSNode node)
{
    return assignment_of(translation, node, NODE_ASSIGN);
}

static Node *declaration(Translation *translation, TSNode node)
{
    NodeKind kind = syntax_is(ts_node_child(node, 0), "local") ? NODE_DECLARE : NODE_ASSIGN;
    Nodes each = {0};
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children)) {
        if (syntax_is(children.node, "variable_assignment"))
            nodes_add(&each, assignment_of(translation, children.node, kind));
        else if (syntax_is(children.node, "variable_name") && kind == NODE_DECLARE)
            nodes_add(&each,
                      node_new(translation, node, kind, translate_name(translation, children.node),
                               translate_nothing(translation, node)));
        else
            nodes_add(&each, translate(translation, children.node));
    }
    if (each.first && !each.first->next && each.first->kind == NODE_TEXT &&
        strspn(each.first->text, "-px") == 2)
        return node_new(translation, node, NODE_COMMAND,
                        node_with_text(translation, node, NODE_TEXT, "printenv"), NULL);
    nodes_add(&each, translate_nothing(translation, node));
    return node_new(translation, node, NODE_SEQUENCE, each.first, NULL);
}

/* A statement, and what is written around it. */
typedef struct {
    Nodes words, redirections;
    Node *piped_to, *after;
} Parts;

static void add_file_redirect(Translation *translation, TSNode node, Parts *parts)
{
    TSNode descriptor = syntax_field(node, "descriptor");
    gboolean has_descriptor = !ts_node_is_null(descriptor);
    const char *sign = node_source(translation, ts_node_child(node, has_descriptor ? 1 : 0));
    NodeKind kind = *sign == '<' ? NODE_FROM_FILE : NODE_TO_FILE;
    if (has_descriptor && syntax_text_is(translation->syntax, descriptor, "2"))
        kind = NODE_TEST;

    gboolean is_first = TRUE;
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children)) {
        if (syntax_is(children.node, "file_descriptor"))
            continue;
        Node *operand = translate(translation, children.node);
        if (is_first) {
            operand = node_new(translation, node, kind, operand, NULL);
            operand->text = arena_printf(translation->arena, "%s%s",
                                         node_source(translation, descriptor), sign);
        }
        /* The grammar takes the words after a redirection for further files. */
        nodes_add(is_first ? &parts->redirections : &parts->words, operand);
        is_first = FALSE;
    }
}

static void add_text_input(Translation *translation, TSNode text, Parts *parts)
{
    nodes_add(&parts->redirections,
              node_new(translation, text, NODE_FROM_TEXT, translate(translation, text), NULL));
}

/* The grammar puts the rest of the line inside it. */
static void add_heredoc(Translation *translation, TSNode node, Parts *parts)
{
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children)) {
        if (syntax_is(children.node, "heredoc_body"))
            add_text_input(translation, children.node, parts);
        else if (syntax_is(children.node, "file_redirect"))
            add_file_redirect(translation, children.node, parts);
        else if (syntax_children_at(&children, "right"))
            parts->after = translate(translation, children.node);
        else if (syntax_is(children.node, "pipeline"))
            parts->piped_to = translate(translation, children.node);
        else if (syntax_children_at(&children, "argument"))
            nodes_add(&parts->words, translate(translation, children.node));
    }
}

static gboolean add_redirect(Translation *translation, TSNode node, Parts *parts)
{
    if (syntax_is(node, "file_redirect"))
        add_file_redirect(translation, node, parts);
    else if (syntax_is(node, "herestring_redirect"))
        add_text_input(translation, first_child(node), parts);
    else if (syntax_is(node, "heredoc_redirect"))
        add_heredoc(translation, node, parts);
    else
        return FALSE;
    return TRUE;
}

static Node *with_redirections(Translation *translation, TSNode place, Node *body,
                               const Parts *parts)
{
    if (parts->redirections.first)
        body = node_new(translation, place, NODE_REDIRECTED, body, parts->redirections.first);
    if (parts->piped_to)
        body = node_new(translation, place, NODE_PIPELINE, body, parts->piped_to);
    return parts->after ? node_new(translation, place, NODE_OUTPUTS, body, parts->after) : body;
}

static Node *command(Translation *translation, TSNode node)
{
    Parts parts = {0};
    Nodes statements = {0};
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children))
        if (!add_redirect(translation, children.node, &parts))
            nodes_add(syntax_is(children.node, "variable_assignment") ? &statements : &parts.words,
                      translate(translation, children.node));
    Node *body = node_new(translation, node, NODE_COMMAND, parts.words.first, NULL);
    nodes_add(&statements, with_redirections(translation, node, body, &parts));
    return statements.first == statements.last
               ? statements.first
               : node_new(translation, node, NODE_SEQUENCE, statements.first, NULL);
}

static Node *last_child(Node *node)
{
    Node *last = node->first;
    while (last && last->next)
        last = last->next;
    return last;
}

/* In `a && b | c > f` the grammar redirects the whole, and the shell only c. */
static Node *redirected(Translation *translation, TSNode node)
{
    Parts parts = {0};
    TSNode inner = syntax_field(node, "body");
    Node *body = ts_node_is_null(inner) ? node_new(translation, node, NODE_COMMAND, NULL, NULL)
                                        : translate(translation, inner);
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children))
        add_redirect(translation, children.node, &parts);

    Node *last = body;
    if (syntax_is(inner, "list") && last->kind == NODE_OUTPUTS)
        last = last_child(last);
    if (last->kind == NODE_PIPELINE)
        last = last_child(last);
    Node *copy = node_new(translation, node, NODE_UNKNOWN, NULL, NULL);
    *copy = *last;
    if (copy->kind == NODE_COMMAND)
        *(copy->first ? &last_child(copy)->next : &copy->first) = parts.words.first;
    *last = *with_redirections(translation, node, copy, &parts);
    return body;
}

static Node *substitution(Translation *translation, TSNode node)
{
    Parts parts = {0};
    if (!add_redirect(translation, first_child(node), &parts))
        return translate_children(translation, node, NODE_OUTPUTS);
    Node *cat = node_new(translation, node, NODE_COMMAND,
                         node_with_text(translation, node, NODE_TEXT, "cat"), NULL);
    return with_redirections(translation, node, cat, &parts);
}

static Node *for_statement(Translation *translation, TSNode node)
{
    TSNode variable = syntax_field(node, "variable"), body = syntax_field(node, "body");
    Nodes values = {0};
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children))
        if (!ts_node_eq(children.node, variable) && !ts_node_eq(children.node, body))
            nodes_add(&values, node_new(translation, children.node, NODE_SPREAD,
                                        translate(translation, children.node), NULL));
    Node *collection = node_new(translation, node, NODE_LIST, values.first, NULL);
    collection->next = translate(translation, body);
    return node_new(translation, node, NODE_EACH, translate_name(translation, variable),
                    collection);
}

static Node *function_definition(Translation *translation, TSNode node)
{
    Node *body =
        node_new(translation, node, NODE_RETURN, translate_field(translation, node, "body"), NULL);
    Node *function = node_new(translation, node, NODE_FUNCTION,
                              node_new(translation, node, NODE_LIST, NULL, NULL), body);
    /* Functions and variables may share a name. */
    const char *name = arena_printf(translation->arena, "%s()",
                                    node_source(translation, syntax_field(node, "name")));
    Node *assigned = node_new(translation, node, NODE_ASSIGN,
                              node_with_text(translation, node, NODE_NAME, name), function);
    return node_new(translation, node, NODE_SEQUENCE, assigned,
                    translate_nothing(translation, node));
}

static Node *case_item(Translation *translation, TSNode node)
{
    Nodes each = {0};
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children)) {
        Node *child = translate(translation, children.node);
        nodes_add(&each, syntax_children_at(&children, "value")
                             ? node_new(translation, node, NODE_TEST, child, NULL)
                             : child);
    }
    return node_new(translation, node, NODE_OUTPUTS, each.first, NULL);
}

const Form shell_forms[] = {
    {"program", NODE_OUTPUTS},
    {"ERROR", NODE_OUTPUTS},
    {"list", NODE_OUTPUTS},
    {"compound_statement", NODE_OUTPUTS},
    {"subshell", NODE_OUTPUTS},
    {"do_group", NODE_OUTPUTS},
    {"pipeline", NODE_PIPELINE},
    {"if_statement", NODE_BRANCHES},
    {"elif_clause", NODE_BRANCHES},
    {"else_clause", NODE_BRANCHES},
    {"while_statement", NODE_BRANCHES},
    {"case_statement", NODE_BRANCHES},
    {"test_command", NODE_TEST},
    {"arithmetic_expansion", NODE_TEST},
    {"unset_command", NODE_TEST},
    {"concatenation", NODE_JOIN},
    {"array", NODE_LIST},
    {"process_substitution", NODE_OUTPUT_FILE},
    {"word", .translate = word},
    {"number", .translate = translate_verbatim},
    {"regex", .translate = translate_verbatim},
    {"extglob_pattern", .translate = translate_verbatim},
    {"string", .translate = string},
    {"raw_string", .translate = raw_string},
    {"ansi_c_string", .translate = c_string},
    {"heredoc_body", .translate = heredoc_body},
    {"simple_expansion", .translate = expansion},
    {"expansion", .translate = expansion},
    {"command_substitution", .translate = substitution},
    {"variable_assignment", .translate = assignment},
    {"declaration_command", .translate = declaration},
    {"command", .translate = command},
    {"redirected_statement", .translate = redirected},
    {"for_statement", .translate = for_statement},
    {"function_definition", .translate = function_definition},
    {"case_item", .translate = case_item},
    {NULL},
};
