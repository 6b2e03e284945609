#include "formats/outline/module.h"

#include "base/text.h"

#include <string.h>

static Expr *read_string(Reading *reading, TSNode node)
{
    Expr *joined = expr_new(reading, EXPR_JOIN, NULL), **place = &joined->first;
    gboolean is_raw = FALSE;
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children)) {
        TSNode part = children.node;
        if (syntax_is(part, "string_start"))
            is_raw = strpbrk(reading_text(reading, part), "rR") != NULL;
        else if (syntax_is(part, "interpolation"))
            place = expr_append(place, read_field(reading, part, "expression"));
        else if (syntax_is(part, "string_content"))
            place = expr_append(
                place, expr_new(reading, EXPR_TEXT,
                                is_raw ? reading_text(reading, part)
                                       : reading_unescape(reading, ts_node_start_byte(part),
                                                          ts_node_end_byte(part))));
    }
    if (!joined->first)
        return expr_new(reading, EXPR_TEXT, "");
    return joined->first->next ? joined : joined->first;
}

static Expr *read_concatenation(Reading *reading, TSNode node)
{
    return read_parts(reading, node, EXPR_JOIN);
}

static Expr *read_attribute(Reading *reading, TSNode node)
{
    return expr_about(reading, EXPR_MEMBER, read_field(reading, node, "object"),
                      reading_text(reading, syntax_field(node, "attribute")));
}

/* `a[b, c]`, which in a type is another kind of node, with a list for its second child. */
static Expr *read_subscript(Reading *reading, TSNode node)
{
    Expr *index = read_parts(reading, node, EXPR_INDEX);
    index->subject = index->first;
    Expr *rest = index->first ? index->first->next : NULL;
    index->first = rest && syntax_is(node, "generic_type") ? rest->first : rest;
    return index->subject ? index : NULL;
}

static Expr *read_alternatives(Reading *reading, TSNode node)
{
    Expr *first = read_list(reading, node)->first, *last = first;
    while (last && last->next)
        last = last->next;
    return first ? expr_choice(reading, first, last) : NULL;
}

static Expr *read_dictionary(Reading *reading, TSNode node)
{
    Expr *object = read_parts(reading, node, EXPR_OBJECT);
    reading_add_site(reading, object, node);
    return object;
}

static Expr *read_keyword(Reading *reading, TSNode node)
{
    return expr_keyed(reading, reading_text(reading, syntax_field(node, "name")),
                      read_field(reading, node, "value"));
}

static Expr *read_call(Reading *reading, TSNode node)
{
    Expr *callee = read_field(reading, node, "function");
    Expr *call = read_parts(reading, syntax_field(node, "arguments"), EXPR_CALL);
    call->subject = callee;
    reading_add_site(reading, call, node);
    return call;
}

/* A parameter, or a class's field. */
static Expr *read_typed(Reading *reading, TSNode node, TSNode name, const char *value_field)
{
    Expr *typed = expr_about(reading, EXPR_PARAMETER, read_field(reading, node, "type"),
                             reading_text(reading, name));
    if (!ts_node_is_null(syntax_field(node, value_field)))
        typed->first = read_field(reading, node, value_field);
    return typed;
}

static Expr *read_assignment(Reading *reading, TSNode node)
{
    Expr *target = read_field(reading, node, "left");
    if (ts_node_is_null(syntax_field(node, "right")))
        return NULL;
    Expr *value = read_field(reading, node, "right");
    reading_assign(reading, target, value, syntax_is(syntax_field(node, "operator"), "+="));
    return expr_keyed(reading, NULL, value);
}

static void read_parameters(Reading *reading, TSNode list, Function *function)
{
    Expr **place = &function->parameters;
    g_auto(SyntaxChildren) children = syntax_children(list);
    while (syntax_children_next(&children)) {
        TSNode name =
            ts_node_child_count(children.node) ? ts_node_child(children.node, 0) : children.node;
        if (!syntax_is(name, "identifier") || syntax_text_is(reading->syntax, name, "self") ||
            syntax_text_is(reading->syntax, name, "cls"))
            continue;
        Expr *parameter = read_typed(reading, children.node, name, "value");
        parameter->function = function;
        place = expr_append(place, parameter);
    }
}

static const char *docstring(Reading *reading, TSNode body)
{
    g_auto(SyntaxChildren) statements = syntax_children(body);
    if (!syntax_children_next(&statements) || !syntax_is(statements.node, "expression_statement"))
        return NULL;
    TSNode first = ts_node_named_child(statements.node, 0);
    const Expr *text = syntax_is(first, "string") ? read_node(reading, first) : NULL;
    return text && text->kind == EXPR_TEXT ? text->text : NULL;
}

static Expr *read_function(Reading *reading, TSNode node)
{
    Expr *expr = expr_function(reading, reading_text(reading, syntax_field(node, "name")));
    Function *outer = reading->function, *function = expr->function;
    function->is_method = reading->class && !outer;
    function->doc = docstring(reading, syntax_field(node, "body"));
    read_parameters(reading, syntax_field(node, "parameters"), function);
    if (function->name && !function->is_method)
        reading_declare(reading, function->name, expr);

    Scope *outer_scope = reading_enter_scope(reading);
    for (Expr *parameter = function->parameters; parameter; parameter = parameter->next)
        reading_declare(reading, parameter->text, parameter);
    reading->function = function;
    Expr *body = read_field(reading, node, "body");
    if (syntax_is(node, "lambda"))
        function->result = body;
    reading->function = outer;
    reading->scope = outer_scope;
    return expr_keyed(reading, function->is_method ? function->name : NULL, expr);
}

static Expr *read_decorated(Reading *reading, TSNode node)
{
    Expr *defined = read_field(reading, node, "definition");
    if (defined->kind != EXPR_FUNCTION)
        return defined;
    Expr **place = &defined->function->decorators;
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children))
        if (syntax_is(children.node, "decorator"))
            place = expr_append(place, read_node(reading, children.node));
    reading_add_site(reading, defined, node);
    return defined;
}

static Expr *read_class_member(Reading *reading, TSNode statement)
{
    TSNode inner = ts_node_named_child(statement, 0);
    if (!syntax_is(statement, "expression_statement") || !syntax_is(inner, "assignment"))
        return read_node(reading, statement);
    Expr *field = read_typed(reading, inner, syntax_field(inner, "left"), "right");
    field->key = field->text;
    return field;
}

static Expr *read_class(Reading *reading, TSNode node)
{
    Expr *class = expr_about(reading, EXPR_OBJECT,
                             read_list(reading, syntax_field(node, "superclasses")), NULL);
    reading_declare(reading, reading_text(reading, syntax_field(node, "name")), class);
    Reading inner = *reading;
    reading_enter_scope(&inner);
    reading_declare(&inner, "self", class);
    reading_declare(&inner, "cls", class);
    inner.class = class;
    inner.function = NULL;
    Expr *members = NULL, **place = &members;
    g_auto(SyntaxChildren) children = syntax_children(syntax_field(node, "body"));
    while (syntax_children_next(&children)) {
        Expr *member = read_class_member(&inner, children.node);
        if (member->key)
            place = expr_append(place, member);
    }
    *place = class->first;
    class->first = members;
    reading_add_site(reading, class, node);
    return NULL;
}

static void declare_each(Reading *reading, TSNode loop)
{
    Expr *each = expr_about(reading, EXPR_EACH, read_field(reading, loop, "right"), NULL);
    TSNode names = syntax_field(loop, "left");
    if (syntax_is(names, "identifier"))
        reading_declare(reading, reading_text(reading, names), each);
    g_auto(SyntaxChildren) children = syntax_children(names);
    for (int place = 0; syntax_children_next(&children); place++)
        reading_declare(reading, reading_text(reading, children.node),
                        expr_about(reading, EXPR_MEMBER, each,
                                   reading_join(reading, text_count(place).text, "", "")));
}

static Expr *read_loop(Reading *reading, TSNode node)
{
    Scope *outer = reading_enter_scope(reading);
    declare_each(reading, node);
    read_field(reading, node, "body");
    reading->scope = outer;
    return NULL;
}

static Expr *read_comprehension(Reading *reading, TSNode node)
{
    Scope *outer = reading_enter_scope(reading);
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children))
        if (syntax_is(children.node, "for_in_clause"))
            declare_each(reading, children.node);
    Expr *list = expr_new(reading, EXPR_LIST, NULL);
    list->first = read_field(reading, node, "body");
    reading->scope = outer;
    return list;
}

static Expr *read_import(Reading *reading, TSNode node)
{
    const char *from = reading_text(reading, syntax_field(node, "module_name"));
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children)) {
        if (syntax_is(children.node, "wildcard_import")) {
            Expr *passed = expr_import(reading, from);
            passed->next = reading->module->passes_on;
            reading->module->passes_on = passed;
        }
        if (!syntax_children_at(&children, "name"))
            continue;
        const char *alias = reading_text(reading, syntax_field(children.node, "alias"));
        const char *name =
            reading_text(reading, *alias ? syntax_field(children.node, "name") : children.node);
        reading_declare(reading, *alias ? alias : name,
                        *from ? expr_about(reading, EXPR_MEMBER, expr_import(reading, from), name)
                              : expr_import(reading, name));
    }
    return NULL;
}

const NodeKind python_node_kinds[] = {
    {"assignment", read_assignment},
    {"attribute", read_attribute},
    {"augmented_assignment", read_assignment},
    {"await", read_first_child},
    {"binary_operator", read_operation},
    {"boolean_operator", read_operation},
    {"call", read_call},
    {"class_definition", read_class},
    {"concatenated_string", read_concatenation},
    {"conditional_expression", read_alternatives},
    {"decorated_definition", read_decorated},
    {"decorator", read_first_child},
    {"dictionary", read_dictionary},
    {"dictionary_splat", read_spread},
    {"false", read_literal},
    {"float", read_literal},
    {"for_statement", read_loop},
    {"function_definition", read_function},
    {"generic_type", read_subscript},
    {"identifier", read_name},
    {"import_from_statement", read_import},
    {"import_statement", read_import},
    {"integer", read_literal},
    {"keyword_argument", read_keyword},
    {"lambda", read_function},
    {"list", read_list},
    {"list_comprehension", read_comprehension},
    {"list_splat", read_spread},
    {"none", read_literal},
    {"pair", read_pair},
    {"parenthesized_expression", read_first_child},
    {"return_statement", read_return},
    {"set", read_list},
    {"string", read_string},
    {"subscript", read_subscript},
    {"true", read_literal},
    {"tuple", read_list},
    {"type", read_first_child},
    {"type_parameter", read_list},
    {"union_type", read_alternatives},
    {0},
};
