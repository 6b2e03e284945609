#include "formats/releases/tool_forms.h"

#include "base/text.h"

#include <string.h>

static Value first_member(Evaluator *evaluator, Value object, const char *const *names)
{
    Value found = {0};
    for (; *names && !found.expr; names++)
        found = value_member(evaluator, object, *names);
    return found;
}

static const char *const schema_keys[] = {"inputSchema", "input_schema", "parameters", "schema",
                                          "params",      "args",         "argsShape",  NULL};

static void take_options(Evaluator *evaluator, Value options, Declaration *declaration)
{
    declaration->options = options;
    declaration->description = value_member(evaluator, options, "description");
    declaration->schema = first_member(evaluator, options, schema_keys);
}

gboolean as_definition(Evaluator *evaluator, Value object, Declaration *declaration)
{
    declaration->name =
        first_member(evaluator, object, (const char *const[]){"name", "toolName", NULL});
    take_options(evaluator, object, declaration);
    return TRUE;
}

/* {NAME: {description, parameters}} */
static gboolean as_keyed_definition(Evaluator *evaluator, Value object, Declaration *declaration)
{
    declaration->key = object.expr->key;
    take_options(evaluator, object, declaration);
    return TRUE;
}

/* registerTool(name, {...}, handler) */
static gboolean as_registration(Evaluator *evaluator, Value call, Declaration *declaration)
{
    Value first = value_argument(call, 0, "name");
    if (value_member(evaluator, first, "name").expr)
        return as_definition(evaluator, first, declaration);
    declaration->name = first;
    take_options(evaluator, value_argument(call, 1, NULL), declaration);
    return TRUE;
}

/* tool(name, description, shape, annotations, handler), where the middle three may be left out. */
static gboolean as_positional(Evaluator *evaluator, Value call, Declaration *declaration)
{
    declaration->name = value_argument(call, 0, NULL);
    for (const Expr *part = call.expr->first->next; part && part->next; part = part->next) {
        Value argument = value_within(call, part);
        g_autofree char *text = value_text(evaluator, argument);
        if (text && !declaration->description.expr)
            declaration->description = argument;
        else if (!declaration->schema.expr &&
                 !first_member(evaluator, argument,
                               (const char *const[]){"readOnlyHint", "destructiveHint", NULL})
                      .expr)
            declaration->schema = argument;
    }
    return TRUE;
}

/* `decorator` is `x.tool`, `x.tool(...)` or `x.add_tool(function, ...)`. */
static gboolean take_function(Evaluator *evaluator, Value function, Value decorator,
                              Declaration *declaration)
{
    const Expr *method = value_is(decorator, EXPR_CALL) ? decorator.expr->subject : decorator.expr;
    declaration->server =
        value_within(decorator, method->kind == EXPR_MEMBER ? method->subject : NULL);
    declaration->function = value_settle(evaluator, function);
    if (value_is(decorator, EXPR_CALL)) {
        declaration->options = decorator;
        declaration->description = value_argument(decorator, -1, "description");
        Value first = value_argument(decorator, 0, NULL);
        declaration->name = value_argument(decorator, -1, "name");
        if (!declaration->name.expr && first.expr != function.expr)
            declaration->name = first;
    }
    return TRUE;
}

static gboolean is_tool_decorator(const Expr *decorator)
{
    const Expr *callee = decorator->kind == EXPR_CALL ? decorator->subject : decorator;
    const char *name = expr_last_name(callee);
    return text_equal(name, "tool") || text_equal(name, "mcp_tool") ||
           text_equal(name, "register_tool");
}

static gboolean as_decorated(Evaluator *evaluator, Value function, Declaration *declaration)
{
    for (const Expr *decorator = function.expr->function->decorators; decorator;
         decorator = decorator->next)
        if (is_tool_decorator(decorator))
            return take_function(evaluator, function, value_within(function, decorator),
                                 declaration);
    return FALSE;
}

/* x.tool(...)(function) */
static gboolean as_applied_decorator(Evaluator *evaluator, Value call, Declaration *declaration)
{
    return take_function(evaluator, value_argument(call, 0, NULL),
                         value_within(call, call.expr->subject), declaration);
}

/* x.add_tool(function, ...), x.tool(function) and Tool.from_function(function). */
static gboolean as_added_function(Evaluator *evaluator, Value call, Declaration *declaration)
{
    Value function = value_argument(call, 0, "fn"), settled = value_settle(evaluator, function);
    /* A tool that is made by a call is found there, and a name is a decorator's argument. */
    if (!function.expr || value_is(settled, EXPR_CALL) || value_is(settled, EXPR_TEXT) ||
        value_is(settled, EXPR_JOIN))
        return FALSE;
    return take_function(evaluator, function, call, declaration);
}

static gboolean has_key(const Expr *object, const char *const *keys)
{
    for (const Expr *part = object->first; part; part = part->next)
        if (part->key && g_strv_contains(keys, part->key))
            return TRUE;
    return FALSE;
}

#define HAS_KEY(object, ...) has_key(object, (const char *const[]){__VA_ARGS__, NULL})

static gboolean has_tools_form(const Expr *object, gboolean is_loose)
{
    /* An API's description has parameters of the same form. */
    if (!HAS_KEY(object, "name", "toolName") || HAS_KEY(object, "in"))
        return FALSE;
    if (HAS_KEY(object, "inputSchema"))
        return TRUE;
    return HAS_KEY(object, "description") && has_key(object, schema_keys) &&
           (is_loose || HAS_KEY(object, "input_schema", "argsShape", "execute", "handler"));
}

static gboolean has_keyed_tools_form(const Expr *object)
{
    static const char *const parts[] = {"schema", "config",   "definition", "metadata", "options",
                                        "tool",   "function", SPREAD_KEY,   NULL};
    return object->key && !g_strv_contains(parts, object->key) && !HAS_KEY(object, "name") &&
           HAS_KEY(object, "description") &&
           (HAS_KEY(object, "inputSchema") ||
            (HAS_KEY(object, "parameters") && HAS_KEY(object, "annotations", "execute")));
}

static Form form_of_call(const Site *site)
{
    const Expr *call = site->expr, *callee = call->subject;
    const char *name = expr_last_name(callee);
    gboolean is_method = callee->kind == EXPR_MEMBER;
    if (!call->first)
        return NULL;
    if (g_str_has_suffix(site->file, ".py")) {
        if (callee->kind == EXPR_CALL && is_tool_decorator(callee))
            return as_applied_decorator;
        if (is_method &&
            (text_equal(name, "add_tool") || text_equal(name, "tool") ||
             (text_equal(name, "from_function") &&
              strstr(expr_last_name(callee->subject) ? expr_last_name(callee->subject) : "",
                     "Tool"))))
            return as_added_function;
        return has_tools_form(call, FALSE) ? as_definition : NULL;
    }
    if (is_method && (text_equal(name, "registerTool") || text_equal(name, "registerToolTask")))
        return as_registration;
    if (is_method && text_equal(name, "tool"))
        return call->first->next ? as_positional : as_registration;
    return is_method && text_equal(name, "addTool") ? as_registration : NULL;
}

Form form_of_site(const Site *site, gboolean is_loose)
{
    if (site->expr->kind == EXPR_OBJECT)
        return has_tools_form(site->expr, is_loose) ? as_definition
               : has_keyed_tools_form(site->expr)   ? as_keyed_definition
                                                    : NULL;
    return is_loose ? NULL : site->expr->kind == EXPR_CALL ? form_of_call(site) : as_decorated;
}

gboolean object_has_input_schema(const Expr *object)
{
    return HAS_KEY(object, "inputSchema");
}

Value list_handler(Value site)
{
    const Expr *expr = site.expr;
    for (const Expr *each = expr->kind == EXPR_FUNCTION ? expr->function->decorators : NULL; each;
         each = each->next)
        if (each->kind == EXPR_CALL && text_equal(expr_last_name(each->subject), "list_tools"))
            return site;
    if (expr->kind != EXPR_CALL || !expr->first)
        return (Value){0};
    if (!text_equal(expr_last_name(expr->subject), "setRequestHandler"))
        return value_argument(site, -1, "on_list_tools");
    const char *request = expr->first->text;
    if (request &&
        (text_equal(request, "tools/list") || g_str_has_prefix(request, "ListToolsRequestSchema")))
        return value_argument(site, 1, NULL);
    return (Value){0};
}
