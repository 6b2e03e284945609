/* JavaScript and TypeScript, as written, compiled or bundled. */
#include "formats/outline/module.h"

#include "base/text.h"

static Expr *read_string(Reading *reading, TSNode node)
{
    return expr_new(reading, EXPR_TEXT,
                    reading_unescape(reading, ts_node_start_byte(node) + 1,
                                     MAX(ts_node_end_byte(node), 1) - 1));
}

static Expr *read_template(Reading *reading, TSNode node)
{
    Expr *joined = expr_new(reading, EXPR_JOIN, NULL), **place = &joined->first;
    guint32 start = ts_node_start_byte(node) + 1;
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children)) {
        if (!syntax_is(children.node, "template_substitution"))
            continue;
        place = expr_append(
            place, expr_new(reading, EXPR_TEXT,
                            reading_unescape(reading, start, ts_node_start_byte(children.node))));
        place = expr_append(place, read_node(reading, children.node));
        start = ts_node_end_byte(children.node);
    }
    expr_append(place,
                expr_new(reading, EXPR_TEXT,
                         reading_unescape(reading, start, MAX(ts_node_end_byte(node), 1) - 1)));
    return joined->first->next ? joined : joined->first;
}

static Expr *read_member(Reading *reading, TSNode node)
{
    return expr_about(reading, EXPR_MEMBER, read_field(reading, node, "object"),
                      reading_text(reading, syntax_field(node, "property")));
}

static Expr *read_subscript(Reading *reading, TSNode node)
{
    Expr *index = expr_about(reading, EXPR_INDEX, read_field(reading, node, "object"), NULL);
    index->first = read_field(reading, node, "index");
    return index->first->kind == EXPR_TEXT
               ? expr_about(reading, EXPR_MEMBER, index->subject, index->first->text)
               : index;
}

static Expr *read_shorthand(Reading *reading, TSNode node)
{
    Expr *name = read_name(reading, node);
    name->key = name->text;
    return name;
}

static Expr *read_object(Reading *reading, TSNode node)
{
    Expr *object = read_parts(reading, node, EXPR_OBJECT);
    reading_add_site(reading, object, node);
    return object;
}

static Expr *read_last_child(Reading *reading, TSNode node)
{
    Expr *last = NULL;
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children))
        last = read_node(reading, children.node);
    return last;
}

static Expr *read_ternary(Reading *reading, TSNode node)
{
    read_field(reading, node, "condition");
    Expr *first = read_field(reading, node, "consequence");
    return expr_choice(reading, first, read_field(reading, node, "alternative"));
}

static void declare_pattern(Reading *reading, TSNode pattern, Expr *value);

static void declare_parts(Reading *reading, TSNode pattern, Expr *value)
{
    g_auto(SyntaxChildren) children = syntax_children(pattern);
    for (int place = 0; syntax_children_next(&children); place++) {
        TSNode name = children.node, inner = name;
        if (syntax_is(name, "pair_pattern")) {
            inner = syntax_field(name, "value");
            name = syntax_field(name, "key");
        } else if (syntax_is(name, "object_assignment_pattern")) {
            inner = name = syntax_field(name, "left");
        }
        const char *key = syntax_is(pattern, "array_pattern")
                              ? reading_join(reading, text_count(place).text, "", "")
                              : reading_text(reading, name);
        if (syntax_is(name, "rest_pattern"))
            declare_pattern(reading, ts_node_named_child(name, 0), value);
        else
            declare_pattern(reading, inner, expr_about(reading, EXPR_MEMBER, value, key));
    }
}

static void declare_pattern(Reading *reading, TSNode pattern, Expr *value)
{
    if (ts_node_is_null(pattern) || reading->depth >= MAX_NESTING_DEPTH)
        return;
    reading->depth++;
    if (syntax_is(pattern, "assignment_pattern"))
        declare_pattern(reading, syntax_field(pattern, "left"), value);
    else if (value && (syntax_is(pattern, "object_pattern") || syntax_is(pattern, "array_pattern")))
        declare_parts(reading, pattern, value);
    else if (ts_node_child_count(pattern) == 0)
        reading_declare(reading, reading_text(reading, pattern), value);
    reading->depth--;
}

static Expr *read_declarator(Reading *reading, TSNode node)
{
    TSNode name = syntax_field(node, "name");
    Expr *value =
        ts_node_is_null(syntax_field(node, "value")) ? NULL : read_field(reading, node, "value");
    if (value && value->kind == EXPR_FUNCTION)
        value->function->name = reading_text(reading, name);
    declare_pattern(reading, name, value);
    return NULL;
}

static Expr *read_assignment(Reading *reading, TSNode node)
{
    Expr *target = read_field(reading, node, "left"), *value = read_field(reading, node, "right");
    if (value->kind == EXPR_FUNCTION && !value->function->name)
        value->function->name = expr_last_name(target);
    reading_assign(reading, target, value, syntax_is(syntax_field(node, "operator"), "+="));
    return expr_keyed(reading, NULL, value);
}

static void read_parameters(Reading *reading, TSNode node, Function *function, Expr *each)
{
    Expr **place = &function->parameters;
    TSNode only = syntax_field(node, "parameter");
    g_auto(SyntaxChildren) children = syntax_children(syntax_field(node, "parameters"));
    for (; !ts_node_is_null(only) || syntax_children_next(&children);
         only = (TSNode){0}, each = NULL) {
        TSNode written = ts_node_is_null(only) ? children.node : only,
               typed = syntax_field(written, "pattern");
        Expr *parameter = expr_new(reading, EXPR_PARAMETER, NULL);
        parameter->function = function;
        place = expr_append(place, parameter);
        declare_pattern(reading, ts_node_is_null(typed) ? written : typed, each ? each : parameter);
    }
}

/* `each`, unless NULL, is what its first parameter stands for. */
static Expr *read_callback(Reading *reading, TSNode node, Expr *each)
{
    Expr *expr = expr_function(reading, reading_text(reading, syntax_field(node, "name")));
    Scope *outer_scope = reading_enter_scope(reading);
    Function *outer = reading->function;
    reading->function = expr->function;
    read_parameters(reading, node, expr->function, each);
    TSNode body = syntax_field(node, "body");
    if (syntax_is(body, "statement_block"))
        read_children(reading, body);
    else
        expr->function->result = read_node(reading, body);
    reading->function = outer;
    reading->scope = outer_scope;
    return expr;
}

static Expr *read_function(Reading *reading, TSNode node)
{
    return read_callback(reading, node, NULL);
}

static Expr *read_function_declaration(Reading *reading, TSNode node)
{
    Expr *function = read_function(reading, node);
    if (function->function->name)
        reading_declare(reading, function->function->name, function);
    return function;
}

static Expr *read_method(Reading *reading, TSNode node)
{
    Expr *method = read_function(reading, node);
    method->function->is_method = TRUE;
    method->key = method->function->name;
    gboolean is_getter = syntax_is(ts_node_child(node, 0), "get") && method->function->result;
    return is_getter ? expr_keyed(reading, method->key, method->function->result) : method;
}

static gboolean visits_each_item(const Expr *callee, TSNode callback)
{
    static const char *const visitors[] = {"forEach", "map", "flatMap"};
    return callee->kind == EXPR_MEMBER &&
           text_position(callee->text, visitors, G_N_ELEMENTS(visitors)) >= 0 &&
           (syntax_is(callback, "arrow_function") || syntax_is(callback, "function_expression"));
}

static Expr *read_call(Reading *reading, TSNode node)
{
    Expr *callee =
        read_field(reading, node, syntax_is(node, "new_expression") ? "constructor" : "function");
    TSNode arguments = syntax_field(node, "arguments");
    if (syntax_is(arguments, "template_string"))
        return read_node(reading, arguments);
    Expr *call = expr_about(reading, EXPR_CALL, callee, NULL), **place = &call->first;
    g_auto(SyntaxChildren) children = syntax_children(arguments);
    while (syntax_children_next(&children)) {
        gboolean visits = !call->first && visits_each_item(callee, children.node);
        place = expr_append(
            place, visits ? read_callback(reading, children.node,
                                          expr_about(reading, EXPR_EACH, callee->subject, NULL))
                          : read_node(reading, children.node));
    }
    const char *name = expr_last_name(callee);
    if ((text_equal(name, "require") || text_equal(name, "import")) && call->first &&
        call->first->kind == EXPR_TEXT)
        return expr_import(reading, call->first->text);
    if (text_equal(name, "__exportStar") && call->first && call->first->kind == EXPR_IMPORT) {
        Expr *passed = expr_keyed(reading, NULL, call->first);
        passed->next = reading->module->passes_on;
        reading->module->passes_on = passed;
    }
    reading_add_site(reading, call, node);
    return call;
}

static Expr *read_block(Reading *reading, TSNode node)
{
    Scope *outer = reading_enter_scope(reading);
    read_children(reading, node);
    reading->scope = outer;
    return NULL;
}

static Expr *read_loop(Reading *reading, TSNode node)
{
    Expr *items = read_field(reading, node, "right");
    if (syntax_is(syntax_field(node, "operator"), "in"))
        items =
            expr_about(reading, EXPR_CALL, expr_about(reading, EXPR_MEMBER, items, "keys"), NULL);
    Scope *outer = reading_enter_scope(reading);
    declare_pattern(reading, syntax_field(node, "left"),
                    expr_about(reading, EXPR_EACH, items, NULL));
    read_field(reading, node, "body");
    reading->scope = outer;
    return NULL;
}

/* A field of a class, or a member of an enumeration. */
static Expr *read_class_field(Reading *reading, TSNode node)
{
    TSNode name = syntax_field(node, syntax_is(node, "field_definition") ? "property" : "name");
    if (ts_node_is_null(syntax_field(node, "value")))
        return NULL;
    return expr_keyed(reading, reading_text(reading, name), read_field(reading, node, "value"));
}

static Expr *read_class(Reading *reading, TSNode node)
{
    Expr *class = expr_new(reading, EXPR_OBJECT, NULL), *outer_class = reading->class;
    Scope *outer = reading_enter_scope(reading);
    reading_declare(reading, "this", class);
    reading->class = class;
    Expr *members = read_list(reading, syntax_field(node, "body")), **end = &class->first;
    while (*end)
        end = &(*end)->next;
    *end = members->first;
    reading->class = outer_class;
    reading->scope = outer;
    if (!ts_node_is_null(syntax_field(node, "name")))
        reading_declare(reading, reading_text(reading, syntax_field(node, "name")), class);
    reading_add_site(reading, class, node);
    return class;
}

static Expr *read_import(Reading *reading, TSNode node)
{
    const char *specifier = read_field(reading, node, "source")->text;
    g_auto(SyntaxWalk) walk = syntax_walk(node);
    while (specifier && syntax_walk_next(&walk)) {
        Expr *module = expr_import(reading, specifier);
        TSNode name = syntax_field(walk.node, "name"), alias = syntax_field(walk.node, "alias");
        walk.skip_children = TRUE;
        if (syntax_is(walk.node, "import_specifier"))
            reading_declare(reading, reading_text(reading, ts_node_is_null(alias) ? name : alias),
                            expr_about(reading, EXPR_MEMBER, module, reading_text(reading, name)));
        else if (syntax_is(walk.node, "namespace_import"))
            declare_pattern(reading, ts_node_named_child(walk.node, 0), module);
        else if (syntax_is(walk.node, "identifier"))
            declare_pattern(reading, walk.node,
                            expr_about(reading, EXPR_MEMBER, module, "default"));
        else
            walk.skip_children = FALSE;
    }
    return NULL;
}

static void read_export_clause(Reading *reading, TSNode clause, const char *specifier)
{
    g_auto(SyntaxChildren) children = syntax_children(clause);
    while (syntax_children_next(&children)) {
        const char *name = reading_text(reading, syntax_field(children.node, "name"));
        const char *alias = reading_text(reading, syntax_field(children.node, "alias"));
        reading_declare(
            reading, reading_join(reading, EXPORT_PREFIX, *alias ? alias : name, ""),
            specifier ? expr_about(reading, EXPR_MEMBER, expr_import(reading, specifier), name)
                      : expr_name(reading, name));
    }
}

static Expr *read_export(Reading *reading, TSNode node)
{
    const char *specifier = read_field(reading, node, "source")->text;
    gboolean names_any = FALSE;
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children)) {
        names_any |= !syntax_children_at(&children, "source");
        if (syntax_is(children.node, "export_clause")) {
            read_export_clause(reading, children.node, specifier);
            continue;
        }
        Expr *value = read_node(reading, children.node);
        if (syntax_is(ts_node_child(node, 1), "default"))
            reading_declare(reading, EXPORT_PREFIX "default", value);
    }
    if (specifier && !names_any) {
        Expr *passed = expr_import(reading, specifier);
        passed->next = reading->module->passes_on;
        reading->module->passes_on = passed;
    }
    return NULL;
}

static Expr *read_nothing(G_GNUC_UNUSED Reading *reading, G_GNUC_UNUSED TSNode node)
{
    return NULL;
}

const NodeKind script_node_kinds[] = {
    {"array", read_list},
    {"arrow_function", read_function},
    {"as_expression", read_first_child},
    {"assignment_expression", read_assignment},
    {"augmented_assignment_expression", read_assignment},
    {"await_expression", read_first_child},
    {"binary_expression", read_operation},
    {"call_expression", read_call},
    {"class", read_class},
    {"class_declaration", read_class},
    {"computed_property_name", read_first_child},
    {"enum_assignment", read_class_field},
    {"enum_declaration", read_class},
    {"export_statement", read_export},
    {"false", read_literal},
    {"field_definition", read_class_field},
    {"for_in_statement", read_loop},
    {"function_declaration", read_function_declaration},
    {"function_expression", read_function},
    {"identifier", read_name},
    {"import", read_name},
    {"import_statement", read_import},
    {"interface_declaration", read_nothing},
    {"member_expression", read_member},
    {"method_definition", read_method},
    {"new_expression", read_call},
    {"non_null_expression", read_first_child},
    {"null", read_literal},
    {"number", read_literal},
    {"object", read_object},
    {"pair", read_pair},
    {"parenthesized_expression", read_first_child},
    {"public_field_definition", read_class_field},
    {"return_statement", read_return},
    {"satisfies_expression", read_first_child},
    {"sequence_expression", read_last_child},
    {"shorthand_property_identifier", read_shorthand},
    {"spread_element", read_spread},
    {"statement_block", read_block},
    {"string", read_string},
    {"subscript_expression", read_subscript},
    {"template_string", read_template},
    {"template_substitution", read_first_child},
    {"ternary_expression", read_ternary},
    {"this", read_name},
    {"true", read_literal},
    {"type_alias_declaration", read_nothing},
    {"unary_expression", read_literal},
    {"undefined", read_literal},
    {"variable_declarator", read_declarator},
    {0},
};
