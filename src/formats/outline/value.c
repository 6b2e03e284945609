#include "formats/outline/value.h"

#include "base/text.h"

#include <string.h>

enum {
    MAX_DEPTH = 120,
    MAX_JSON_DEPTH = 40,
};

#define UNKNOWN ((Value){0})
#define IS_ONE_OF(text, ...)                                                                       \
    ((text) && g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, (text)))

Evaluator evaluator_start(gint64 steps)
{
    return (Evaluator){.steps_left = steps, .owned = g_ptr_array_new_with_free_func(g_free)};
}

void evaluator_clear(Evaluator *evaluator)
{
    g_ptr_array_unref(evaluator->owned);
}

gboolean evaluator_enter(Evaluator *evaluator)
{
    if (evaluator->depth == MAX_DEPTH || --evaluator->steps_left < 0) {
        evaluator->met_unknown = TRUE;
        return FALSE;
    }
    evaluator->depth++;
    return TRUE;
}

void evaluator_leave(Evaluator *evaluator)
{
    evaluator->depth--;
}

static void *keep(Evaluator *evaluator, const void *bytes, size_t length)
{
    void *copy = g_memdup2(bytes, length);
    evaluator->steps_left -= (gint64)length;
    g_ptr_array_add(evaluator->owned, copy);
    return copy;
}

Value value_argument(Value call, int position, const char *keyword)
{
    for (const Expr *part = call.expr ? call.expr->first : NULL; part; part = part->next)
        if (part->key ? text_equal(part->key, keyword) : position-- == 0)
            return value_within(call, part);
    return UNKNOWN;
}

static const Frame *find_frame(Evaluator *evaluator, Value value, const void *binder)
{
    const Frame *const chains[] = {value.frame, evaluator->supposed};
    for (size_t i = 0; i < G_N_ELEMENTS(chains); i++)
        for (const Frame *frame = chains[i]; frame; frame = frame->outer)
            if (frame->binder == binder)
                return frame;
    if (!evaluator->wanted)
        evaluator->wanted = value.expr;
    return NULL;
}

static Value parameter_value(Evaluator *evaluator, Value value)
{
    const Expr *parameter = value.expr;
    if (!parameter->function)
        return value_within(value, parameter->first);
    const Frame *frame = find_frame(evaluator, value, parameter->function);
    if (!frame)
        return UNKNOWN;
    int position = 0;
    for (const Expr *other = parameter->function->parameters; other && other != parameter;
         other = other->next)
        position++;
    evaluator->steps_left -= position;
    Value given = value_argument(frame->value, position, parameter->text);
    return given.expr ? given : value_within(value, parameter->first);
}

static Value follow_member(Evaluator *evaluator, Value value)
{
    const Expr *member = value.expr, *owner = member->subject;
    if (owner->kind == EXPR_NAME) {
        /* As `Kind.A = "a"` and `exports.a = 1` set them. */
        g_autofree char *dotted = g_strconcat(owner->text, ".", member->text, NULL);
        const Expr *assigned = outline_find_name(owner->scope, dotted);
        if (assigned)
            return value_within(value, assigned);
    }
    Value found = value_member(evaluator, value_within(value, owner), member->text);
    if (found.expr)
        return found;
    /* A compiled enumeration that another file exports. */
    const Expr *bound =
        owner->kind == EXPR_NAME ? outline_find_name(owner->scope, owner->text) : owner;
    const Expr *module = bound && bound->kind == EXPR_MEMBER ? bound->subject : NULL;
    if (module && module->kind == EXPR_NAME)
        module = outline_find_name(module->scope, module->text);
    if (!module || module->kind != EXPR_IMPORT)
        return UNKNOWN;
    g_autofree char *dotted = g_strconcat(bound->text, ".", member->text, NULL);
    return value_within(value, outline_find_export(module, dotted));
}

Value value_step(Evaluator *evaluator, Value value)
{
    const Expr *expr = value.expr;
    if (expr->kind == EXPR_NAME)
        return value_within(value, outline_find_name(expr->scope, expr->text));
    if (expr->kind == EXPR_MEMBER)
        return follow_member(evaluator, value);
    if (expr->kind == EXPR_PARAMETER)
        return parameter_value(evaluator, value);
    if (expr->kind == EXPR_EACH) {
        const Frame *frame = find_frame(evaluator, value, expr->subject);
        return frame ? frame->value : UNKNOWN;
    }
    g_autofree char *key =
        expr->kind == EXPR_INDEX ? value_text(evaluator, value_within(value, expr->first)) : NULL;
    return key ? value_member(evaluator, value_within(value, expr->subject), key) : UNKNOWN;
}

Value value_follow(Evaluator *evaluator, Value value)
{
    ExprKind kind = value.expr ? value.expr->kind : EXPR_UNKNOWN;
    if (kind != EXPR_NAME && kind != EXPR_MEMBER && kind != EXPR_PARAMETER && kind != EXPR_EACH &&
        kind != EXPR_INDEX)
        return kind == EXPR_UNKNOWN ? UNKNOWN : value;
    if (!evaluator_enter(evaluator))
        return UNKNOWN;
    Value found = value_follow(evaluator, value_step(evaluator, value));
    evaluator_leave(evaluator);
    return found;
}

Value value_result(Evaluator *evaluator, Value call)
{
    const Expr *callee = call.expr->subject;
    const char *name = expr_last_name(callee);
    if (callee->kind == EXPR_MEMBER &&
        IS_ONE_OF(name, "trim", "trimStart", "trimEnd", "strip", "lstrip", "rstrip", "filter",
                  "slice", "sort", "flat", "format", "replace", "replaceAll", "toString", "copy"))
        return value_within(call, callee->subject);
    if (IS_ONE_OF(name, "freeze", "dedent", "cleandoc", "String", "str", "list", "tuple", "sorted",
                  "__importStar", "__importDefault", "__toESM", "structuredClone"))
        return value_argument(call, 0, NULL);
    Value function = value_settle(evaluator, value_within(call, callee));
    if (!value_is(function, EXPR_FUNCTION) || !function.expr->function->result)
        return UNKNOWN;
    Frame frame = {function.expr->function, call, function.frame};
    return (Value){function.expr->function->result, keep(evaluator, &frame, sizeof frame)};
}

static gboolean is_nothing(Value value)
{
    return !value.expr || (value_is(value, EXPR_LITERAL) && text_equal(value.expr->text, "null"));
}

Value value_settle(Evaluator *evaluator, Value value)
{
    value = value_follow(evaluator, value);
    if (!value_is(value, EXPR_CALL) && !value_is(value, EXPR_CHOICE))
        return value;
    if (!evaluator_enter(evaluator))
        return UNKNOWN;
    gboolean is_call = value_is(value, EXPR_CALL);
    Value found = value_settle(evaluator, is_call ? value_result(evaluator, value)
                                                  : value_within(value, value.expr->subject));
    if (is_nothing(found))
        found = is_call ? value : value_settle(evaluator, value_within(value, value.expr->first));
    evaluator_leave(evaluator);
    return found;
}

static Value export_of(Evaluator *evaluator, Value module, const char *name)
{
    const Expr *found = outline_find_export(module.expr, name);
    if (found || text_equal(name, "default"))
        return (Value){found};
    return value_member(evaluator, (Value){outline_find_export(module.expr, "default")}, name);
}

static Value item_named(Evaluator *evaluator, Value object, const char *name)
{
    g_autoptr(GArray) items = value_items(evaluator, object);
    guint64 position;
    if (g_ascii_string_to_unsigned(name, 10, 0, G_MAXUINT, &position, NULL) &&
        value_is(object, EXPR_LIST))
        return position < items->len ? g_array_index(items, Item, position).value : UNKNOWN;
    for (guint i = items->len; i-- > 0;)
        if (text_equal(g_array_index(items, Item, i).key, name))
            return g_array_index(items, Item, i).value;
    return UNKNOWN;
}

static Value member_of(Evaluator *evaluator, Value object, const char *name)
{
    if (value_is(object, EXPR_IMPORT))
        return export_of(evaluator, object, name);
    if (value_is(object, EXPR_TEXT))
        return text_equal(name, "value") ? object : UNKNOWN;
    if (value_is(object, EXPR_FUNCTION)) {
        const Function *function = object.expr->function;
        Expr text = {EXPR_TEXT, text_equal(name, "__doc__")    ? function->doc
                                : text_equal(name, "__name__") ? function->name
                                                               : NULL};
        return text.text ? (Value){keep(evaluator, &text, sizeof text)} : UNKNOWN;
    }
    Value found = item_named(evaluator, object, name);
    if (found.expr || !value_is(object, EXPR_CALL))
        return found;
    Value class = value_settle(evaluator, value_within(object, object.expr->subject));
    return value_is(class, EXPR_OBJECT) ? item_named(evaluator, class, name) : UNKNOWN;
}

Value value_member(Evaluator *evaluator, Value object, const char *name)
{
    if (!object.expr || !evaluator_enter(evaluator))
        return UNKNOWN;
    /* What else the object holds is beside the point. */
    gboolean met_unknown = evaluator->met_unknown;
    Value found = member_of(evaluator, value_settle(evaluator, object), name);
    evaluator->met_unknown = met_unknown;
    evaluator_leave(evaluator);
    return found;
}

static void add_items(Evaluator *evaluator, GArray *items, Value value);

static void add_item(Evaluator *evaluator, GArray *items, const char *key, Value value)
{
    evaluator->steps_left--;
    g_array_append_val(items, ((Item){key, value}));
}

static void add_parts(Evaluator *evaluator, GArray *items, Value whole)
{
    for (const Expr *part = whole.expr->first; part && evaluator->steps_left > 0;
         part = part->next) {
        if (text_equal(part->key, SPREAD_KEY) || value_is(whole, EXPR_JOIN)) {
            add_items(evaluator, items, value_within(whole, part));
        } else if (text_equal(part->key, COMPUTED_KEY) && part->kind == EXPR_UNKNOWN &&
                   part->subject) {
            g_autofree char *key = value_text(evaluator, value_within(whole, part->first));
            add_item(evaluator, items, key ? keep(evaluator, key, strlen(key) + 1) : UNKNOWN_TEXT,
                     value_within(whole, part->subject));
        } else if (part->key || value_is(whole, EXPR_LIST)) {
            add_item(evaluator, items, part->key, value_within(whole, part));
        }
    }
}

/* Object.entries(a) or a.items(), and likewise the keys and the values. */
static void add_view(Evaluator *evaluator, GArray *items, Value call, const char *view)
{
    g_autoptr(GArray) inner =
        value_items(evaluator, value_within(call, call.expr->first ? call.expr->first
                                                                   : call.expr->subject->subject));
    for (guint i = 0; i < inner->len; i++) {
        const Item *item = &g_array_index(inner, Item, i);
        Expr *second = keep(evaluator, item->value.expr, sizeof(Expr));
        second->key = NULL;
        second->next = NULL;
        Expr *key = keep(evaluator,
                         &(Expr){EXPR_TEXT, item->key ? item->key : UNKNOWN_TEXT, .next = second},
                         sizeof(Expr));
        const Expr *seen = text_equal(view, "keys") ? key
                           : text_equal(view, "values")
                               ? item->value.expr
                               : keep(evaluator, &(Expr){EXPR_LIST, .first = key}, sizeof(Expr));
        add_item(evaluator, items, NULL, value_within(item->value, seen));
    }
}

static void add_items_of_call(Evaluator *evaluator, GArray *items, Value call)
{
    const Expr *callee = call.expr->subject, *first = call.expr->first;
    const char *method = callee->kind == EXPR_MEMBER ? callee->text : NULL;
    if (IS_ONE_OF(method, "entries", "items", "keys", "values")) {
        add_view(evaluator, items, call, method);
    } else if (IS_ONE_OF(method, "map", "flatMap") && first && first->kind == EXPR_FUNCTION &&
               first->function->result) {
        add_item(evaluator, items, NULL, value_within(call, first->function->result));
    } else if (IS_ONE_OF(method, "concat", "assign")) {
        if (text_equal(method, "concat"))
            add_items(evaluator, items, value_within(call, callee->subject));
        for (const Expr *part = first; part; part = part->next)
            add_items(evaluator, items, value_within(call, part));
    } else {
        Value result = value_result(evaluator, call);
        evaluator->met_unknown |= !result.expr;
        if (result.expr)
            add_items(evaluator, items, result);
        else
            add_parts(evaluator, items, call);
    }
}

static void add_items(Evaluator *evaluator, GArray *items, Value value)
{
    if (!evaluator_enter(evaluator))
        return;
    value = value_follow(evaluator, value);
    if (value_is(value, EXPR_CHOICE)) {
        add_items(evaluator, items, value_within(value, value.expr->subject));
        add_items(evaluator, items, value_within(value, value.expr->first));
    } else if (value_is(value, EXPR_CALL)) {
        add_items_of_call(evaluator, items, value);
    } else if (value_is(value, EXPR_IMPORT)) {
        add_items(evaluator, items, (Value){outline_find_export(value.expr, "default")});
    } else if (value_is(value, EXPR_OBJECT) || value_is(value, EXPR_LIST) ||
               value_is(value, EXPR_JOIN)) {
        for (const Expr *base = value.expr->subject ? value.expr->subject->first : NULL; base;
             base = base->next)
            add_items(evaluator, items, value_within(value, base));
        add_parts(evaluator, items, value);
    } else if (!value.expr) {
        evaluator->met_unknown = TRUE;
    }
    evaluator_leave(evaluator);
}

GArray *value_items(Evaluator *evaluator, Value value)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(Item));
    add_items(evaluator, items, value);
    return items;
}

static gboolean append_text(Evaluator *evaluator, GString *out, Value value);

static void append_part(Evaluator *evaluator, GString *out, Value part)
{
    if (!append_text(evaluator, out, part)) {
        evaluator->met_unknown = TRUE;
        g_string_append(out, UNKNOWN_TEXT);
    }
}

static gboolean append_choice(Evaluator *evaluator, GString *out, Value choice)
{
    g_autofree char *first = value_text(evaluator, value_within(choice, choice.expr->subject));
    g_autofree char *second = value_text(evaluator, value_within(choice, choice.expr->first));
    g_string_append(out, first ? first : "");
    if (!text_is_empty(second) && !text_equal(first, second))
        g_string_append(text_is_empty(first) ? out : g_string_append_c(out, '\n'), second);
    return first || second;
}

/* items.join(glue), or glue.join(items). */
static gboolean append_joined(Evaluator *evaluator, GString *out, Value call)
{
    Value owner = value_within(call, call.expr->subject->subject),
          argument = value_argument(call, 0, NULL);
    gboolean is_pythons = value_is(value_settle(evaluator, owner), EXPR_TEXT);
    g_autofree char *glue = value_text(evaluator, is_pythons ? owner : argument);
    g_autoptr(GArray) items = value_items(evaluator, is_pythons ? argument : owner);
    for (guint i = 0; i < items->len && evaluator->steps_left > 0; i++)
        append_part(evaluator,
                    g_string_append(out, i == 0 ? ""
                                         : glue ? glue
                                                : ","),
                    g_array_index(items, Item, i).value);
    return items->len > 0;
}

static gboolean append_followed(Evaluator *evaluator, GString *out, Value value)
{
    if (value_is(value, EXPR_CHOICE))
        return append_choice(evaluator, out, value);
    if (value_is(value, EXPR_CALL))
        return value.expr->subject->kind == EXPR_MEMBER &&
                       text_equal(value.expr->subject->text, "join")
                   ? append_joined(evaluator, out, value)
                   : append_text(evaluator, out, value_result(evaluator, value));
    if (value_is(value, EXPR_JOIN)) {
        for (const Expr *part = value.expr->first; part && evaluator->steps_left > 0;
             part = part->next)
            append_part(evaluator, out, value_within(value, part));
        return TRUE;
    }
    if (is_nothing(value) || (!value_is(value, EXPR_TEXT) && !value_is(value, EXPR_LITERAL)))
        return FALSE;
    g_string_append(out, value.expr->text);
    evaluator->steps_left -= (gint64)strlen(value.expr->text);
    return TRUE;
}

static gboolean append_text(Evaluator *evaluator, GString *out, Value value)
{
    if (!evaluator_enter(evaluator))
        return FALSE;
    gboolean is_text = append_followed(evaluator, out, value_follow(evaluator, value));
    evaluator_leave(evaluator);
    return is_text;
}

char *value_text(Evaluator *evaluator, Value value)
{
    GString *text = g_string_new(NULL);
    return g_string_free(text, !append_text(evaluator, text, value));
}

static json_t *json_of_items(Evaluator *evaluator, Value value)
{
    g_autoptr(GArray) items = value_items(evaluator, value);
    gboolean is_list =
        items->len > 0 ? !g_array_index(items, Item, 0).key : value_is(value, EXPR_LIST);
    if (items->len == 0 && !is_list && !value_is(value, EXPR_OBJECT))
        return NULL;
    json_t *whole = is_list ? json_array() : json_object();
    for (guint i = 0; i < items->len; i++) {
        const Item *item = &g_array_index(items, Item, i);
        json_t *part = value_json(evaluator, item->value);
        if (part && is_list)
            json_array_append_new(whole, part);
        else if (part)
            json_object_set_new(whole, item->key, part);
    }
    return whole;
}

json_t *value_json(Evaluator *evaluator, Value value)
{
    if (evaluator->depth > MAX_JSON_DEPTH || !evaluator_enter(evaluator))
        return NULL;
    evaluator->steps_left -= (gint64)sizeof(Expr);
    Value settled = value_settle(evaluator, value);
    g_autofree char *text = value_is(settled, EXPR_LITERAL) ? NULL : value_text(evaluator, value);
    json_t *json = value_is(settled, EXPR_LITERAL)
                       ? json_loads(settled.expr->text, JSON_DECODE_ANY, NULL)
                   : text ? json_text(text)
                          : json_of_items(evaluator, settled);
    evaluator_leave(evaluator);
    return json;
}
