/* From a syntax tree to expressions: what is the same in each language. */
#include "formats/outline/module.h"

#include "base/text.h"

#include <string.h>

Expr *expr_new(Reading *reading, ExprKind kind, const char *text)
{
    Expr *expr = outline_allocate(reading->module->outline, sizeof *expr);
    expr->kind = kind;
    expr->text = text;
    return expr;
}

Expr *expr_about(Reading *reading, ExprKind kind, Expr *subject, const char *text)
{
    Expr *expr = expr_new(reading, kind, text);
    expr->subject = subject;
    return expr;
}

Expr *expr_name(Reading *reading, const char *name)
{
    Expr *expr = expr_new(reading, EXPR_NAME, name);
    expr->scope = reading->scope;
    return expr;
}

Expr *expr_import(Reading *reading, const char *specifier)
{
    Expr *expr = expr_name(reading, specifier);
    expr->kind = EXPR_IMPORT;
    return expr;
}

Expr *expr_choice(Reading *reading, Expr *first, Expr *second)
{
    if (!first)
        return second;
    Expr *choice = expr_about(reading, EXPR_CHOICE, first, NULL);
    choice->first = second;
    return choice;
}

Expr *expr_function(Reading *reading, const char *name)
{
    Expr *expr = expr_new(reading, EXPR_FUNCTION, NULL);
    expr->function = outline_allocate(reading->module->outline, sizeof(Function));
    expr->function->name = text_is_empty(name) ? NULL : name;
    return expr;
}

Expr *expr_keyed(Reading *reading, const char *key, Expr *value)
{
    Expr *copy = expr_new(reading, value->kind, NULL);
    *copy = *value;
    copy->key = key;
    copy->next = NULL;
    return copy;
}

Expr **expr_append(Expr **place, Expr *part)
{
    *place = part;
    return &part->next;
}

const char *reading_text(Reading *reading, TSNode node)
{
    if (ts_node_is_null(node))
        return "";
    guint32 start = ts_node_start_byte(node);
    return outline_keep_text(reading->module->outline, reading->syntax->text + start,
                             ts_node_end_byte(node) - start);
}

const char *reading_join(Reading *reading, const char *first, const char *second, const char *third)
{
    g_autofree char *joined = g_strconcat(first, second, third, NULL);
    return outline_keep_text(reading->module->outline, joined, strlen(joined));
}

static gunichar take_digits(const char **at, const char *end, int most, int base)
{
    gunichar value = 0;
    for (; most > 0 && *at < end && g_ascii_isxdigit(**at) && g_ascii_xdigit_value(**at) < base;
         most--)
        value = value * (gunichar)base + (gunichar)g_ascii_xdigit_value(*(*at)++);
    return value;
}

/* `at` is past the backslash. Gives 0, and stays, for an escape that is not a number. */
static gunichar take_numbered(const char **at, const char *end)
{
    if (**at >= '0' && **at <= '7')
        return take_digits(at, end, 3, 8);
    if (!strchr("xuU", **at))
        return 0;
    char letter = *(*at)++;
    if (*at == end || **at != '{')
        return take_digits(at, end, letter == 'x' ? 2 : letter == 'u' ? 4 : 8, 16);
    ++*at;
    gunichar value = take_digits(at, end, 8, 16);
    *at += *at < end;
    return value;
}

static void take_escape(GString *out, const char **at, const char *end)
{
    const char *start = *at;
    gunichar value = take_numbered(at, end);
    if (value >= 0xD800 && value < 0xDC00 && end - *at >= 6 && g_str_has_prefix(*at, "\\u")) {
        ++*at;
        value = 0x10000 + ((value - 0xD800) << 10) + (take_numbered(at, end) & 0x3FF);
    }
    if (*at > start) {
        g_string_append_unichar(out, value && g_unichar_validate(value) ? value : 0xFFFD);
        return;
    }
    static const char letters[] = "ntrbfv", meanings[] = "\n\t\r\b\f\v";
    char letter = *(*at)++;
    if (letter != '\n')
        g_string_append_c(out, strchr(letters, letter) ? meanings[strchr(letters, letter) - letters]
                                                       : letter);
}

const char *reading_unescape(Reading *reading, guint32 start, guint32 end)
{
    const char *at = reading->syntax->text + start, *stop = reading->syntax->text + MAX(start, end);
    g_autoptr(GString) text = g_string_sized_new((size_t)(stop - at));
    while (at < stop) {
        if (*at++ == '\\' && at < stop)
            take_escape(text, &at, stop);
        else
            g_string_append_c(text, at[-1]);
    }
    return outline_keep_text(reading->module->outline, text->str, text->len);
}

void reading_add_site(Reading *reading, const Expr *expr, TSNode node)
{
    outline_add_site(
        reading->module->outline,
        (Site){expr, reading->module->path, reading->first_line + ts_node_start_point(node).row});
}

Scope *reading_enter_scope(Reading *reading)
{
    Scope *outer = reading->scope;
    reading->scope = outline_allocate(reading->module->outline, sizeof(Scope));
    *reading->scope = (Scope){outer, reading->module};
    return outer;
}

static Binding *binding_in(Reading *reading, const Scope *scope, const char *name)
{
    Binding *binding = module_binding(reading->module, scope, name);
    return binding ? binding : module_add_binding(reading->module, scope, name);
}

void reading_declare(Reading *reading, const char *name, Expr *value)
{
    Binding *binding = binding_in(reading, reading->scope, name);
    if (value)
        binding->value = expr_choice(reading, binding->value, value);
}

static Binding *binding_for(Reading *reading, const Expr *target)
{
    const Scope *scope = &reading->module->top;
    if (target->kind == EXPR_NAME) {
        scope = reading->scope;
        while (reading->module->language != SYNTAX_PYTHON && scope->parent &&
               !module_binding(reading->module, scope, target->text))
            scope = scope->parent;
        return binding_in(reading, scope, target->text);
    }
    const char *owner = expr_last_name(target->subject);
    if (target->kind != EXPR_MEMBER || !owner)
        return NULL;
    if (text_equal(owner, "module") && text_equal(target->text, "exports"))
        return binding_in(reading, scope, EXPORT_PREFIX "default");
    return binding_in(reading, scope, reading_join(reading, owner, ".", target->text));
}

void reading_assign(Reading *reading, const Expr *target, Expr *value, gboolean appends)
{
    const char *owner = target->kind == EXPR_MEMBER ? expr_last_name(target->subject) : NULL;
    if (text_equal(owner, "this") || text_equal(owner, "self")) {
        Expr *member = expr_keyed(reading, target->text, value);
        if (reading->class) {
            member->next = reading->class->first;
            reading->class->first = member;
        }
        return;
    }
    Binding *binding =
        value->kind == EXPR_UNKNOWN && !appends ? NULL : binding_for(reading, target);
    if (binding && appends && binding->value) {
        Expr *joined = expr_new(reading, EXPR_JOIN, NULL);
        expr_append(expr_append(&joined->first, expr_keyed(reading, NULL, binding->value)),
                    expr_keyed(reading, NULL, value));
        binding->value = joined;
    } else if (binding) {
        binding->value = expr_choice(reading, binding->value, value);
    }
}

static NodeReader reader_of(Reading *reading, TSNode node)
{
    TSSymbol symbol = ts_node_symbol(node);
    if (symbol >= ts_language_symbol_count(ts_tree_language(reading->syntax->tree)))
        return read_children;
    if (!reading->readers[symbol]) {
        const NodeKind *kind =
            reading->module->language == SYNTAX_PYTHON ? python_node_kinds : script_node_kinds;
        while (kind->type && !syntax_is(node, kind->type))
            kind++;
        reading->readers[symbol] = kind->type ? kind->read : read_children;
    }
    return reading->readers[symbol];
}

static Expr *try_node(Reading *reading, TSNode node)
{
    if (ts_node_is_null(node) || outline_is_full(reading->module->outline))
        return NULL;
    if (reading->depth >= MAX_NESTING_DEPTH) {
        outline_fall_short(reading->module->outline,
                           "some of the code is nested too deeply to follow");
        return NULL;
    }
    reading->depth++;
    Expr *expr = reader_of(reading, node)(reading, node);
    reading->depth--;
    return expr;
}

Expr *read_node(Reading *reading, TSNode node)
{
    Expr *expr = try_node(reading, node);
    return expr ? expr : expr_new(reading, EXPR_UNKNOWN, NULL);
}

Expr *read_field(Reading *reading, TSNode node, const char *field)
{
    return read_node(reading, syntax_field(node, field));
}

Expr *read_children(Reading *reading, TSNode node)
{
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children))
        try_node(reading, children.node);
    return NULL;
}

Expr *read_first_child(Reading *reading, TSNode node)
{
    g_auto(SyntaxChildren) children = syntax_children(node);
    return syntax_children_next(&children) ? try_node(reading, children.node) : NULL;
}

Expr *read_name(Reading *reading, TSNode node)
{
    return expr_name(reading, reading_text(reading, node));
}

Expr *read_literal(Reading *reading, TSNode node)
{
    static const char *const spellings[][2] = {
        {"True", "true"}, {"False", "false"}, {"None", "null"},  {"undefined", "null"},
        {"!0", "true"},   {"!1", "false"},    {"void 0", "null"}};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (syntax_text_is(reading->syntax, node, spellings[i][0]))
            return expr_new(reading, EXPR_LITERAL, spellings[i][1]);
    return ts_node_child_count(node) > 0
               ? read_children(reading, node)
               : expr_new(reading, EXPR_LITERAL, reading_text(reading, node));
}

Expr *read_parts(Reading *reading, TSNode node, ExprKind kind)
{
    Expr *whole = expr_new(reading, kind, NULL), **place = &whole->first;
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children) && !outline_is_full(reading->module->outline))
        place = expr_append(place, read_node(reading, children.node));
    return whole;
}

Expr *read_list(Reading *reading, TSNode node)
{
    return read_parts(reading, node, EXPR_LIST);
}

Expr *read_spread(Reading *reading, TSNode node)
{
    Expr *spread = read_first_child(reading, node);
    return expr_keyed(reading, SPREAD_KEY, spread ? spread : expr_new(reading, EXPR_UNKNOWN, NULL));
}

Expr *read_pair(Reading *reading, TSNode node)
{
    TSNode written = syntax_field(node, "key");
    Expr *key = syntax_is(written, "property_identifier")
                    ? expr_new(reading, EXPR_TEXT, reading_text(reading, written))
                    : read_node(reading, written);
    Expr *value = read_field(reading, node, "value");
    if (key->kind != EXPR_TEXT && key->kind != EXPR_LITERAL) {
        value = expr_about(reading, EXPR_UNKNOWN, value, NULL);
        value->first = key;
    }
    value->key = key->kind == EXPR_TEXT || key->kind == EXPR_LITERAL ? key->text : COMPUTED_KEY;
    if (value->kind == EXPR_FUNCTION && !value->function->name) {
        value->function->name = value->key;
        value->function->is_method = TRUE;
    }
    return value;
}

static gboolean has_operator(TSNode node, const char *sign)
{
    return syntax_is(syntax_field(node, "operator"), sign);
}

/* A long text in pieces is a tree as deep as it has pieces, so this does not recurse. */
static Expr *read_sum(Reading *reading, TSNode node)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(TSNode));
    TSSymbol symbol = ts_node_symbol(node);
    for (; !ts_node_is_null(node) && ts_node_symbol(node) == symbol && has_operator(node, "+");
         node = syntax_field(node, "left")) {
        TSNode right = syntax_field(node, "right");
        g_array_append_val(pieces, right);
    }
    g_array_append_val(pieces, node);
    Expr *sum = expr_new(reading, EXPR_JOIN, NULL), **place = &sum->first;
    for (guint i = pieces->len; i-- > 0;)
        place = expr_append(place, read_node(reading, g_array_index(pieces, TSNode, i)));
    return sum;
}

Expr *read_operation(Reading *reading, TSNode node)
{
    if (has_operator(node, "+"))
        return read_sum(reading, node);
    Expr *left = read_field(reading, node, "left"), *right = read_field(reading, node, "right");
    if (has_operator(node, "&&") || has_operator(node, "and"))
        return right;
    static const char *const alternatives[] = {"||", "??", "or", "|", "%"};
    for (size_t i = 0; i < G_N_ELEMENTS(alternatives); i++)
        if (has_operator(node, alternatives[i]))
            return expr_choice(reading, left, right);
    return NULL;
}

Expr *read_return(Reading *reading, TSNode node)
{
    Expr *result = read_first_child(reading, node);
    if (result && reading->function)
        reading->function->result = expr_choice(reading, reading->function->result, result);
    return NULL;
}

void reading_run(Module *module, const Syntax *syntax, guint first_line)
{
    g_autofree NodeReader *readers =
        g_new0(NodeReader, ts_language_symbol_count(ts_tree_language(syntax->tree)));
    read_children(&(Reading){module, syntax, first_line, readers, .scope = &module->top},
                  syntax->root);
}
