/* JavaScript and TypeScript, whose grammars share their names. */
#include "scan/code/translate.h"

static Node *name_node(Translation *translation, TSNode place, const char *name)
{
    return node_with_text(translation, place, NODE_NAME, name);
}

static Node *string(Translation *translation, TSNode node)
{
    return translate_string(translation, node, ts_node_start_byte(node) + 1,
                            ts_node_end_byte(node) - 1, ESCAPES_C);
}

static Node *regex(Translation *translation, TSNode node)
{
    return node_new(translation, node, NODE_TEST, translate_verbatim(translation, node), NULL);
}

static Node *member(Translation *translation, TSNode node)
{
    return translate_fields(translation, node, NODE_MEMBER, "object", "property");
}

static Node *subscript(Translation *translation, TSNode node)
{
    return translate_fields(translation, node, NODE_MEMBER, "object", "index");
}

static Node *call_of(Translation *translation, TSNode node, const char *callee)
{
    Node *arguments = translate_field(translation, node, "arguments");
    Node *head = translate_field(translation, node, callee);
    if (arguments->kind != NODE_LIST)
        return node_new(translation, node, NODE_CALL, head, arguments);
    return node_remade(translation, arguments, node, NODE_CALL, head, arguments->first);
}

static Node *call(Translation *translation, TSNode node)
{
    return call_of(translation, node, "function");
}

static Node *new_expression(Translation *translation, TSNode node)
{
    return call_of(translation, node, "constructor");
}

static Node *shorthand(Translation *translation, TSNode node)
{
    return node_new(translation, node, NODE_PAIR, translate_verbatim(translation, node),
                    translate_name(translation, node));
}

static Node *assignment(Translation *translation, TSNode node)
{
    return translate_fields(translation, node, NODE_ASSIGN, "left", "right");
}

static Node *shorthand_with_default(Translation *translation, TSNode node)
{
    TSNode name = syntax_field(node, "left");
    Node *target = node_new(translation, node, NODE_ASSIGN, translate_name(translation, name),
                            translate_field(translation, node, "right"));
    return node_new(translation, node, NODE_PAIR, translate_verbatim(translation, name), target);
}

static Node *declarations(Translation *translation, TSNode node)
{
    NodeKind kind = syntax_is(node, "lexical_declaration") ? NODE_LET : NODE_DECLARE;
    Nodes each = {0};
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children))
        nodes_add(&each, syntax_is(children.node, "variable_declarator")
                             ? translate_fields(translation, children.node, kind, "name", "value")
                             : translate(translation, children.node));
    return each.first == each.last && each.first
               ? each.first
               : node_new(translation, node, NODE_SEQUENCE, each.first, NULL);
}

/* A minifier writes a chain of `if` as one of these, so it is followed without recursion. */
static Node *ternary(Translation *translation, TSNode node)
{
    Nodes choices = {0};
    TSNode rest = node;
    for (; syntax_is(rest, "ternary_expression"); rest = syntax_field(rest, "alternative"))
        nodes_add(&choices,
                  translate_fields(translation, rest, NODE_SEQUENCE, "condition", "consequence"));
    nodes_add(&choices, translate(translation, rest));
    return node_new(translation, node, NODE_EITHER, choices.first, NULL);
}

static Node *unary(Translation *translation, TSNode node)
{
    return node_new(translation, node, NODE_TEST, translate_field(translation, node, "argument"),
                    NULL);
}

static Node *for_in(Translation *translation, TSNode node)
{
    Node *collection = translate_field(translation, node, "right");
    collection->next = translate_field(translation, node, "body");
    Node *loop = node_new(translation, node, NODE_EACH, translate_field(translation, node, "left"),
                          collection);
    return node_new(translation, node, NODE_BLOCK, loop, NULL);
}

static Node *function(Translation *translation, TSNode node)
{
    TSNode lone = syntax_field(node, "parameter"), body = syntax_field(node, "body");
    Node *parameters =
        ts_node_is_null(lone)
            ? translate_children(translation, syntax_field(node, "parameters"), NODE_LIST)
            : node_new(translation, node, NODE_LIST, translate(translation, lone), NULL);
    Node *statements =
        syntax_is(body, "statement_block")
            ? translate_children(translation, body, NODE_SEQUENCE)
            : node_new(translation, node, NODE_RETURN, translate(translation, body), NULL);
    return node_new(translation, node, NODE_FUNCTION, parameters, statements);
}

static Node *typed_parameter(Translation *translation, TSNode node)
{
    Node *parameter = translate_fields(translation, node, NODE_ASSIGN, "pattern", "value");
    /* `private url` in a constructor is also a field. */
    TSNode first = ts_node_child(node, 0);
    if (syntax_is(first, "accessibility_modifier") || syntax_is(first, "readonly"))
        parameter->text = "field";
    return parameter;
}

static Node *function_declaration(Translation *translation, TSNode node)
{
    return node_new(translation, node, NODE_DECLARE, translate_field(translation, node, "name"),
                    function(translation, node));
}

static Node *method(Translation *translation, TSNode node)
{
    return node_new(translation, node, NODE_PAIR, translate_field(translation, node, "name"),
                    function(translation, node));
}

static Node *class_field(Translation *translation, TSNode node)
{
    const char *key = syntax_is(node, "field_definition") ? "property" : "name";
    return translate_fields(translation, node, NODE_PAIR, key, "value");
}

static Node *class_expression(Translation *translation, TSNode node)
{
    TSNode heritage = {0};
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children))
        if (syntax_is(children.node, "class_heritage"))
            heritage = children.node;
    return node_new(translation, node, NODE_CLASS, translate(translation, heritage),
                    translate_children(translation, syntax_field(node, "body"), NODE_RECORD));
}

static Node *class_declaration(Translation *translation, TSNode node)
{
    Node *name = name_node(translation, node, node_source(translation, syntax_field(node, "name")));
    return node_new(translation, node, NODE_LET, name, class_expression(translation, node));
}

static Node *module_of(Translation *translation, TSNode statement)
{
    Node *module = translate_field(translation, statement, "source");
    if (module->kind == NODE_TEXT)
        module->kind = NODE_IMPORT;
    return module;
}

static const char *alias_of(Translation *translation, TSNode specifier)
{
    TSNode alias = syntax_field(specifier, "alias");
    return node_source(translation,
                       ts_node_is_null(alias) ? syntax_field(specifier, "name") : alias);
}

/* What one node of an import or export statement binds, or NULL. */
static Node *binding(Translation *translation, TSNode node, const Node *module)
{
    gboolean is_export = syntax_is(node, "export_specifier");
    Node *source = node_with_text(translation, node, module->kind, module->text);
    if (syntax_is(node, "namespace_import"))
        return node_new(translation, node, NODE_DECLARE, translate_first(translation, node),
                        source);
    if (syntax_is(node, "identifier"))
        return node_new(translation, node, NODE_DECLARE, translate(translation, node),
                        node_member(translation, node, source, "default"));
    if (!is_export && !syntax_is(node, "import_specifier"))
        return NULL;
    const char *name = node_source(translation, syntax_field(node, "name"));
    return node_new(translation, node, NODE_DECLARE,
                    name_node(translation, node, alias_of(translation, node)),
                    module->kind == NODE_IMPORT ? node_member(translation, node, source, name)
                                                : name_node(translation, node, name));
}

static Node *bindings(Translation *translation, TSNode node)
{
    TSNode clause = first_child(node);
    if (syntax_is(clause, "import_require_clause"))
        return node_new(translation, node, NODE_DECLARE, translate_first(translation, clause),
                        module_of(translation, clause));
    Node *module = module_of(translation, node);
    if (module->kind != NODE_IMPORT)
        module = translate_nothing(translation, node);
    Nodes each = {0};
    g_auto(SyntaxWalk) walk = syntax_walk(node);
    while (syntax_walk_next(&walk)) {
        Node *bound = binding(translation, walk.node, module);
        walk.skip_children = bound != NULL;
        if (bound)
            nodes_add(&each, bound);
    }
    if (!each.first && syntax_is(node, "export_statement"))
        return node_new(translation, node, NODE_DECLARE, name_node(translation, node, "*"), module);
    return node_new(translation, node, NODE_SEQUENCE, module, each.first);
}

/* A module's own names stand for its exports. */
static Node *export_statement(Translation *translation, TSNode node)
{
    TSNode declared = syntax_field(node, "declaration"), value = syntax_field(node, "value");
    if (ts_node_is_null(declared) && ts_node_is_null(value))
        return bindings(translation, node);
    Node *exported = translate(translation, ts_node_is_null(value) ? declared : value);
    if (!syntax_is(ts_node_child(node, 1), "default"))
        return exported;
    return node_new(translation, node, NODE_LET, name_node(translation, node, "default"), exported);
}

const Form javascript_forms[] = {
    {"program", NODE_SEQUENCE},
    {"ERROR", NODE_SEQUENCE},
    {"sequence_expression", NODE_SEQUENCE},
    {"statement_block", NODE_BLOCK},
    {"for_statement", NODE_BLOCK},
    {"if_statement", NODE_BRANCHES},
    {"else_clause", NODE_BRANCHES},
    {"while_statement", NODE_BRANCHES},
    {"do_statement", NODE_BRANCHES},
    {"try_statement", NODE_BRANCHES},
    {"switch_body", NODE_BRANCHES},
    {"switch_case", NODE_SEQUENCE},
    {"return_statement", NODE_RETURN},
    {"yield_expression", NODE_RETURN},
    {"array", NODE_LIST},
    {"array_pattern", NODE_LIST},
    {"arguments", NODE_LIST},
    {"object", NODE_RECORD},
    {"object_pattern", NODE_RECORD},
    {"spread_element", NODE_SPREAD},
    {"rest_pattern", NODE_SPREAD},
    {"identifier", .translate = translate_name},
    {"this", .translate = translate_name},
    {"super", .translate = translate_name},
    {"import", .translate = translate_name},
    {"number", .translate = translate_verbatim},
    {"property_identifier", .translate = translate_verbatim},
    {"private_property_identifier", .translate = translate_verbatim},
    {"type_annotation", .translate = translate_nothing},
    {"type_arguments", .translate = translate_nothing},
    {"type_alias_declaration", .translate = translate_nothing},
    {"interface_declaration", .translate = translate_nothing},
    {"ambient_declaration", .translate = translate_nothing},
    {"as_expression", .translate = translate_first},
    {"satisfies_expression", .translate = translate_first},
    {"template_substitution", .translate = translate_first},
    {"string", .translate = string},
    {"template_string", .translate = string},
    {"regex", .translate = regex},
    {"member_expression", .translate = member},
    {"subscript_expression", .translate = subscript},
    {"call_expression", .translate = call},
    {"new_expression", .translate = new_expression},
    {"binary_expression", .translate = translate_operators},
    {"ternary_expression", .translate = ternary},
    {"unary_expression", .translate = unary},
    {"pair", .translate = translate_pair},
    {"pair_pattern", .translate = translate_pair},
    {"shorthand_property_identifier", .translate = shorthand},
    {"shorthand_property_identifier_pattern", .translate = shorthand},
    {"object_assignment_pattern", .translate = shorthand_with_default},
    {"assignment_expression", .translate = assignment},
    {"assignment_pattern", .translate = assignment},
    {"augmented_assignment_expression", .translate = translate_append},
    {"lexical_declaration", .translate = declarations},
    {"variable_declaration", .translate = declarations},
    {"for_in_statement", .translate = for_in},
    {"arrow_function", .translate = function},
    {"function_expression", .translate = function},
    {"generator_function", .translate = function},
    {"function_declaration", .translate = function_declaration},
    {"generator_function_declaration", .translate = function_declaration},
    {"required_parameter", .translate = typed_parameter},
    {"optional_parameter", .translate = typed_parameter},
    {"method_definition", .translate = method},
    {"field_definition", .translate = class_field},
    {"public_field_definition", .translate = class_field},
    {"class", .translate = class_expression},
    {"class_declaration", .translate = class_declaration},
    {"abstract_class_declaration", .translate = class_declaration},
    {"import_statement", .translate = bindings},
    {"export_statement", .translate = export_statement},
    {NULL},
};
