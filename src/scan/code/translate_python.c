#include "scan/code/translate.h"

#include <string.h>

static Node *string(Translation *translation, TSNode node)
{
    TSNode opening = first_child(node);
    if (!syntax_is(opening, "string_start"))
        return translate_nothing(translation, node);
    const char *prefix = node_source(translation, opening);
    guint32 quotes = (guint32)(strlen(prefix) - strcspn(prefix, "'\"`"));
    return translate_string(translation, node, ts_node_end_byte(opening),
                            ts_node_end_byte(node) - quotes,
                            strpbrk(prefix, "rR") ? ESCAPES_NONE : ESCAPES_C);
}

static Node *interpolation(Translation *translation, TSNode node)
{
    return translate_field(translation, node, "expression");
}

static Node *attribute(Translation *translation, TSNode node)
{
    return node_member(translation, node, translate_field(translation, node, "object"),
                       translate_name(translation, syntax_field(node, "attribute"))->text);
}

static Node *method_call(Translation *translation, TSNode place, Node *object, const char *method,
                         Node *arguments)
{
    return node_new(translation, place, NODE_CALL, node_member(translation, place, object, method),
                    arguments);
}

static Node *subscript(Translation *translation, TSNode node)
{
    TSNode key = syntax_field(node, "subscript");
    if (!syntax_is(key, "slice"))
        return translate_fields(translation, node, NODE_MEMBER, "value", "subscript");
    Node *value = translate_field(translation, node, "value");
    if (syntax_text_is(translation->syntax, key, "::-1"))
        return method_call(translation, node, value, "reverse", NULL);
    return node_new(translation, node, NODE_MIX, value, translate(translation, key));
}

static Node *binary_operator(Translation *translation, TSNode node)
{
    if (!syntax_is(syntax_field(node, "operator"), "%"))
        return translate_operators(translation, node);
    Node *values =
        node_new(translation, node, NODE_SPREAD, translate_field(translation, node, "right"), NULL);
    return method_call(translation, node, translate_field(translation, node, "left"), "format",
                       values);
}

static Node *call(Translation *translation, TSNode node)
{
    Node *arguments = translate_field(translation, node, "arguments");
    return node_new(translation, node, NODE_CALL, translate_field(translation, node, "function"),
                    arguments->kind == NODE_LIST ? arguments->first : arguments);
}

static Node *keyword_argument(Translation *translation, TSNode node)
{
    return node_new(translation, node, NODE_PAIR,
                    translate_verbatim(translation, syntax_field(node, "name")),
                    translate_field(translation, node, "value"));
}

static Node *assignment(Translation *translation, TSNode node)
{
    return translate_fields(translation, node, NODE_DECLARE, "left", "right");
}

static Node *named_value(Translation *translation, TSNode node)
{
    return translate_fields(translation, node, NODE_DECLARE, "name", "value");
}

static Node *keywords_parameter(Translation *translation, TSNode node)
{
    Node *spread = translate_children(translation, node, NODE_SPREAD);
    spread->text = "**";
    return spread;
}

static Node *as_pattern(Translation *translation, TSNode node)
{
    return node_new(translation, node, NODE_DECLARE, translate_field(translation, node, "alias"),
                    translate_first(translation, node));
}

static Node *conditional(Translation *translation, TSNode node)
{
    Node *parts = translate_children(translation, node, NODE_LIST)->first;
    if (!parts || !parts->next || !parts->next->next)
        return node_new(translation, node, NODE_MIX, parts, NULL);
    Node *condition = parts->next, *otherwise = condition->next;
    return node_new(translation, node, NODE_SEQUENCE, condition,
                    node_new(translation, node, NODE_EITHER, parts, otherwise));
}

static Node *loop(Translation *translation, TSNode node, Node *body)
{
    Node *collection = translate_field(translation, node, "right");
    collection->next = body;
    return node_new(translation, node, NODE_EACH, translate_field(translation, node, "left"),
                    collection);
}

static Node *for_statement(Translation *translation, TSNode node)
{
    return node_new(translation, node, NODE_SEQUENCE,
                    loop(translation, node, translate_field(translation, node, "body")),
                    translate_field(translation, node, "alternative"));
}

static Node *comprehension(Translation *translation, TSNode node)
{
    g_autoptr(GArray) clauses = g_array_new(FALSE, FALSE, sizeof(TSNode));
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children))
        if (!syntax_children_at(&children, "body"))
            g_array_append_val(clauses, children.node);
    translation->is_too_deep |= clauses->len > CODE_MAX_DEPTH;

    Node *body = translate_field(translation, node, "body");
    for (guint i = MIN(clauses->len, CODE_MAX_DEPTH); i > 0; i--) {
        TSNode clause = g_array_index(clauses, TSNode, i - 1);
        body = syntax_is(clause, "for_in_clause") ? loop(translation, clause, body)
                                                  : node_new(translation, node, NODE_SEQUENCE,
                                                             translate(translation, clause), body);
    }
    return node_new(translation, node, NODE_BLOCK, body, NULL);
}

static Node *function(Translation *translation, TSNode node, Node *body)
{
    Node *parameters = translate_children(translation, syntax_field(node, "parameters"), NODE_LIST);
    return node_new(translation, node, NODE_FUNCTION, parameters, body);
}

static Node *lambda(Translation *translation, TSNode node)
{
    return function(
        translation, node,
        node_new(translation, node, NODE_RETURN, translate_field(translation, node, "body"), NULL));
}

static Node *define(Translation *translation, TSNode node, Node *value)
{
    return node_new(translation, node, NODE_DECLARE, translate_field(translation, node, "name"),
                    value);
}

static Node *function_definition(Translation *translation, TSNode node)
{
    return define(translation, node,
                  function(translation, node, translate_field(translation, node, "body")));
}

static Node *class_definition(Translation *translation, TSNode node)
{
    Node *base = translate(translation, first_child(syntax_field(node, "superclasses")));
    return define(
        translation, node,
        node_new(translation, node, NODE_CLASS, base, translate_field(translation, node, "body")));
}

static Node *import_of(Translation *translation, TSNode place, const char *module)
{
    return node_with_text(translation, place, NODE_IMPORT, module);
}

/* `from` is NULL in `import a.b`, which names a. */
static Node *imported_name(Translation *translation, TSNode node, const char *from)
{
    gboolean has_alias = syntax_is(node, "aliased_import");
    const char *name = node_source(translation, has_alias ? syntax_field(node, "name") : node);
    if (!from && !has_alias)
        name = arena_text(translation->arena, name, strcspn(name, "."));
    Node *value = from ? node_member(translation, node, import_of(translation, node, from), name)
                       : import_of(translation, node, name);
    Node *target = has_alias ? translate_field(translation, node, "alias")
                             : node_with_text(translation, node, NODE_NAME, name);
    return node_new(translation, node, NODE_DECLARE, target, value);
}

static Node *import(Translation *translation, TSNode node)
{
    TSNode module = syntax_field(node, "module_name");
    const char *from = ts_node_is_null(module) ? NULL : node_source(translation, module);
    Nodes names = {0};
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children)) {
        if (from && syntax_is(children.node, "wildcard_import"))
            nodes_add(&names, node_new(translation, node, NODE_DECLARE,
                                       node_with_text(translation, node, NODE_NAME, "*"),
                                       import_of(translation, node, from)));
        else if (!from || !ts_node_eq(children.node, module))
            nodes_add(&names, imported_name(translation, children.node, from));
    }
    return node_new(translation, node, NODE_SEQUENCE, names.first, NULL);
}

static Node *outer_names(Translation *translation, TSNode node)
{
    Node *names = translate_children(translation, node, NODE_LIST);
    names->kind = NODE_SEQUENCE;
    for (Node *name = names->first; name; name = name->next)
        if (name->kind == NODE_NAME)
            name->kind = NODE_OUTER;
    return names;
}

static Node *exec_statement(Translation *translation, TSNode node)
{
    return node_new(translation, node, NODE_CALL,
                    node_with_text(translation, node, NODE_NAME, "exec"),
                    translate_field(translation, node, "code"));
}

const Form python_forms[] = {
    {"module", NODE_SEQUENCE},
    {"block", NODE_SEQUENCE},
    {"ERROR", NODE_SEQUENCE},
    {"with_statement", NODE_SEQUENCE},
    {"decorated_definition", NODE_SEQUENCE},
    {"if_statement", NODE_BRANCHES},
    {"elif_clause", NODE_BRANCHES},
    {"else_clause", NODE_BRANCHES},
    {"while_statement", NODE_BRANCHES},
    {"try_statement", NODE_BRANCHES},
    {"case_clause", NODE_BRANCHES},
    {"comparison_operator", NODE_TEST},
    {"not_operator", NODE_TEST},
    {"assert_statement", NODE_TEST},
    {"return_statement", NODE_RETURN},
    {"yield", NODE_RETURN},
    {"concatenated_string", NODE_JOIN},
    {"list", NODE_LIST},
    {"tuple", NODE_LIST},
    {"set", NODE_LIST},
    {"expression_list", NODE_LIST},
    {"argument_list", NODE_LIST},
    {"pattern_list", NODE_LIST},
    {"tuple_pattern", NODE_LIST},
    {"list_pattern", NODE_LIST},
    {"dictionary", NODE_RECORD},
    {"list_splat", NODE_SPREAD},
    {"dictionary_splat", NODE_SPREAD},
    {"list_splat_pattern", NODE_SPREAD},
    {"dictionary_splat_pattern", .translate = keywords_parameter},
    {"identifier", .translate = translate_name},
    {"integer", .translate = translate_verbatim},
    {"type", .translate = translate_nothing},
    {"string", .translate = string},
    {"interpolation", .translate = interpolation},
    {"attribute", .translate = attribute},
    {"subscript", .translate = subscript},
    {"binary_operator", .translate = binary_operator},
    {"boolean_operator", .translate = translate_operators},
    {"conditional_expression", .translate = conditional},
    {"call", .translate = call},
    {"keyword_argument", .translate = keyword_argument},
    {"pair", .translate = translate_pair},
    {"assignment", .translate = assignment},
    {"augmented_assignment", .translate = translate_append},
    {"named_expression", .translate = named_value},
    {"default_parameter", .translate = named_value},
    {"typed_default_parameter", .translate = named_value},
    {"typed_parameter", .translate = translate_first},
    {"as_pattern", .translate = as_pattern},
    {"for_statement", .translate = for_statement},
    {"list_comprehension", .translate = comprehension},
    {"set_comprehension", .translate = comprehension},
    {"dictionary_comprehension", .translate = comprehension},
    {"generator_expression", .translate = comprehension},
    {"lambda", .translate = lambda},
    {"function_definition", .translate = function_definition},
    {"class_definition", .translate = class_definition},
    {"import_statement", .translate = import},
    {"import_from_statement", .translate = import},
    {"global_statement", .translate = outer_names},
    {"nonlocal_statement", .translate = outer_names},
    {"exec_statement", .translate = exec_statement},
    {NULL},
};
