#include "formats/releases/tool_schema.h"

#include "base/text.h"

#include <string.h>

/* Marks a schema until the object that holds it has listed what it requires. */
#define OPTIONAL_MARK " optional"

enum {
    MAX_SCHEMA_DEPTH = 60,
    STEPS_FOR_A_SCHEMA = 100, /* it takes about as much memory as that many bytes of text */
};

static json_t *schema_of(Evaluator *evaluator, Value value);

static const char *json_type_named(const char *name)
{
    static const char *const types[][2] = {
        {"string", "string"},   {"str", "string"},         {"url", "string"},
        {"email", "string"},    {"uuid", "string"},        {"AnyUrl", "string"},
        {"HttpUrl", "string"},  {"Path", "string"},        {"number", "number"},
        {"float", "number"},    {"int", "integer"},        {"integer", "integer"},
        {"boolean", "boolean"}, {"bool", "boolean"},       {"array", "array"},
        {"list", "array"},      {"Sequence", "array"},     {"tuple", "array"},
        {"set", "array"},       {"dict", "object"},        {"record", "object"},
        {"object", "object"},   {"looseObject", "object"}, {"strictObject", "object"}};
    /* A bundler numbers the names that would clash. */
    size_t length = name ? strcspn(name, G_CSET_DIGITS) : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (name && strlen(types[i][0]) == length &&
            g_ascii_strncasecmp(name, types[i][0], length) == 0)
            return types[i][1];
    return NULL;
}

static void set_if_known(json_t *schema, const char *key, json_t *value)
{
    if (value)
        member_set(schema, key, value);
}

static void set_description(Evaluator *evaluator, json_t *schema, Value value)
{
    g_autofree char *text = value.expr ? value_text(evaluator, value) : NULL;
    if (text)
        member_set_text(schema, "description", text);
}

static json_t *object_schema(void)
{
    return json_pack("{s:s, s:{}}", "type", "object", "properties");
}

/* Takes `property`. */
static void add_property(json_t *schema, const char *name, json_t *property)
{
    if (!json_is_object(member_get(schema, "properties")))
        json_object_update_new(schema, object_schema());
    if (json_object_del(property, OPTIONAL_MARK) != 0 &&
        !member_get(member_get(schema, "properties"), name)) {
        if (!member_get(schema, "required"))
            member_set(schema, "required", json_array());
        json_array_append_new(member_get(schema, "required"), json_text(name));
    }
    json_object_set_new(member_get(schema, "properties"), name, property);
}

static void add_properties_of(json_t *schema, const json_t *other)
{
    const char *name;
    json_t *property;
    json_object_foreach(member_get(other, "properties"), name, property) {
        if (!json_list_has(member_get(other, "required"), name))
            member_set(property, OPTIONAL_MARK, json_true());
        add_property(schema, name, json_incref(property));
    }
}

/* Field(default, description=...), or a plain default. */
static void take_default(Evaluator *evaluator, json_t *schema, Value given)
{
    Value field = value_follow(evaluator, given);
    gboolean is_field =
        value_is(field, EXPR_CALL) && text_equal(expr_last_name(field.expr->subject), "Field");
    Value fallback = is_field ? value_argument(field, 0, "default") : given;
    if (is_field)
        set_description(evaluator, schema, value_argument(field, -1, "description"));
    if (!fallback.expr || (is_field && fallback.expr->kind == EXPR_UNKNOWN))
        return;
    member_set(schema, OPTIONAL_MARK, json_true());
    set_if_known(schema, "default", value_json(evaluator, fallback));
}

static json_t *schema_of_parameter(Evaluator *evaluator, Value parameter)
{
    json_t *schema = schema_of(evaluator, value_within(parameter, parameter.expr->subject));
    if (parameter.expr->first)
        take_default(evaluator, schema, value_within(parameter, parameter.expr->first));
    return schema;
}

static void add_fields(Evaluator *evaluator, json_t *schema, Value object)
{
    gboolean is_class = value_is(object, EXPR_OBJECT) && object.expr->subject;
    g_autoptr(GArray) items = value_items(evaluator, object);
    for (guint i = 0; i < items->len; i++) {
        const Item *item = &g_array_index(items, Item, i);
        const Expr *field = item->value.expr;
        if (item->key && !is_class)
            add_property(schema, item->key, schema_of(evaluator, item->value));
        else if (item->key && field->kind == EXPR_PARAMETER && field->subject->kind != EXPR_UNKNOWN)
            add_property(schema, item->key, schema_of_parameter(evaluator, item->value));
    }
    /* `...other.shape` has no items of its own. */
    for (const Expr *part = value_is(object, EXPR_OBJECT) ? object.expr->first : NULL; part;
         part = part->next)
        if (text_equal(part->key, SPREAD_KEY) && text_equal(expr_last_name(part), "shape")) {
            g_autoptr(json_t) other = schema_of(evaluator, value_within(object, part));
            add_properties_of(schema, other);
        }
}

static json_t *values_of(Evaluator *evaluator, Value collection)
{
    g_autoptr(GArray) items = value_items(evaluator, collection);
    json_t *values = json_array();
    for (guint i = 0; i < items->len; i++)
        json_array_append_new(values, value_json(evaluator, g_array_index(items, Item, i).value));
    return values;
}

static gboolean is_enumeration(const Expr *class)
{
    for (const Expr *base = class->subject ? class->subject->first : NULL; base; base = base->next)
        if (expr_last_name(base) && g_str_has_suffix(expr_last_name(base), "Enum"))
            return TRUE;
    return FALSE;
}

static json_t *schema_of_object(Evaluator *evaluator, Value object)
{
    if (is_enumeration(object.expr))
        return json_pack("{s:o}", "enum", values_of(evaluator, object));
    g_autofree char *type = object.expr->subject
                                ? NULL
                                : value_text(evaluator, value_member(evaluator, object, "type"));
    json_t *written = type ? value_json(evaluator, object) : NULL;
    if (json_is_object(written))
        return written;
    json_decref(written);
    /* {type: z.string(), description: "..."}, as some frameworks give one field. */
    Value description = value_member(evaluator, object, "description");
    if (value_is(value_settle(evaluator, description), EXPR_TEXT)) {
        json_t *schema = schema_of(evaluator, value_member(evaluator, object, "type"));
        set_description(evaluator, schema, description);
        return schema;
    }
    json_t *schema = object_schema();
    add_fields(evaluator, schema, object);
    return schema;
}

/* Annotated[str, Field(...)], Optional[int], Literal["a"], list[str]. */
static json_t *schema_of_generic(Evaluator *evaluator, Value generic)
{
    const char *name = expr_last_name(generic.expr->subject);
    if (text_equal(name, "Literal")) {
        Expr choices = {EXPR_LIST, .first = generic.expr->first};
        return json_pack("{s:o}", "enum", values_of(evaluator, value_within(generic, &choices)));
    }
    json_t *inner = schema_of(evaluator, value_within(generic, generic.expr->first));
    if (json_type_named(name)) {
        json_t *outer = json_pack("{s:s}", "type", json_type_named(name));
        member_set(outer, text_equal(json_type_named(name), "array") ? "items" : "propertyNames",
                   inner);
        return outer;
    }
    for (const Expr *note = generic.expr->first; note && text_equal(name, "Annotated");
         note = note->next) {
        if (note->kind == EXPR_CALL)
            take_default(evaluator, inner, value_within(generic, note));
        else if (note != generic.expr->first)
            set_description(evaluator, inner, value_within(generic, note));
    }
    return inner;
}

/* z.string(), z.array(...), z.object({...}), z.enum([...]), z.union([...]); else NULL. */
static json_t *schema_of_maker(Evaluator *evaluator, Value call, const char *name)
{
    Value first = value_argument(call, 0, NULL);
    if (text_equal(name, "enum") || text_equal(name, "nativeEnum") || text_equal(name, "_enum"))
        return json_pack("{s:s, s:o}", "type", "string", "enum", values_of(evaluator, first));
    if (text_equal(name, "literal"))
        return json_pack("{s:o*}", "const", value_json(evaluator, first));
    if (text_equal(name, "union") || text_equal(name, "discriminatedUnion")) {
        g_autoptr(GArray) items = value_items(evaluator, value_argument(call, *name == 'd', NULL));
        json_t *choices = json_array();
        for (guint i = 0; i < items->len; i++)
            json_array_append_new(choices,
                                  schema_of(evaluator, g_array_index(items, Item, i).value));
        return json_pack("{s:o}", "anyOf", choices);
    }
    const char *type = json_type_named(name);
    json_t *schema = type ? json_pack("{s:s}", "type", type) : NULL;
    if (text_equal(type, "array") && first.expr)
        member_set(schema, "items", schema_of(evaluator, first));
    else if (text_equal(type, "object") && !text_equal(name, "record"))
        json_object_update_new(schema, schema_of(evaluator, first));
    else if (schema)
        set_description(evaluator, schema, value_member(evaluator, first, "description"));
    return schema;
}

static void keep_only(Evaluator *evaluator, json_t *schema, Value mask, gboolean those_named)
{
    g_autoptr(json_t) before = json_copy(schema);
    const char *name;
    json_t *property;
    void *spare;
    json_object_foreach_safe(member_get(before, "properties"), spare, name, property)
        if ((value_member(evaluator, mask, name).expr != NULL) != those_named)
            json_object_del(member_get(before, "properties"), name);
    json_object_clear(schema);
    add_properties_of(schema, before);
}

static void apply_modifier(Evaluator *evaluator, json_t *schema, Value call, const char *name)
{
    Value first = value_argument(call, 0, NULL);
    if (text_equal(name, "describe")) {
        set_description(evaluator, schema, first);
    } else if (text_equal(name, "meta") || text_equal(name, "openapi")) {
        set_description(evaluator, schema, value_member(evaluator, first, "description"));
    } else if (text_equal(name, "optional") || text_equal(name, "nullish")) {
        member_set(schema, OPTIONAL_MARK, json_true());
    } else if (text_equal(name, "default")) {
        take_default(evaluator, schema, first);
    } else if (text_equal(name, "int")) {
        member_set_text(schema, "type", "integer");
    } else if (text_equal(name, "partial")) {
        json_object_del(schema, "required");
    } else if (text_equal(name, "pick") || text_equal(name, "omit")) {
        keep_only(evaluator, schema, first, *name == 'p');
    } else if (text_equal(name, "extend") || text_equal(name, "merge") || text_equal(name, "and")) {
        g_autoptr(json_t) more = schema_of(evaluator, first);
        add_properties_of(schema, more);
    }
}

static gboolean is_builder(Evaluator *evaluator, Value owner)
{
    Value followed = value_follow(evaluator, owner);
    return value_is(followed, EXPR_CALL) &&
           !text_equal(expr_last_name(followed.expr->subject), "__toESM");
}

static json_t *schema_of_call(Evaluator *evaluator, Value call)
{
    const Expr *callee = call.expr->subject;
    const char *name = expr_last_name(callee);
    Value owner = value_within(call, callee->kind == EXPR_MEMBER ? callee->subject : NULL);
    if (text_equal(name, "model_json_schema") || (text_equal(name, "schema") && !call.expr->first))
        return schema_of(evaluator, owner);
    json_t *schema;
    if (is_builder(evaluator, owner)) {
        apply_modifier(evaluator, schema = schema_of(evaluator, owner), call, name);
        return schema;
    }
    if ((schema = schema_of_maker(evaluator, call, name)))
        return schema;
    Value result = name && strstr(name, "Json") ? (Value){0} : value_result(evaluator, call);
    schema = result.expr ? schema_of(evaluator, result) : json_object();
    /* Such as zodToJsonSchema(schema), z.optional(schema) and z.preprocess(step, schema). */
    for (const Expr *part = call.expr->first; part && json_object_size(schema) == 0;
         part = part->next)
        json_object_update_new(schema, schema_of(evaluator, value_within(call, part)));
    if (name && g_ascii_strcasecmp(name, "optional") == 0)
        member_set(schema, OPTIONAL_MARK, json_true());
    return schema;
}

static json_t *schema_of_known(Evaluator *evaluator, Value value)
{
    const Expr *expr = value.expr;
    if (expr->kind == EXPR_INDEX && expr_last_name(expr->subject) &&
        !value_follow(evaluator, value).expr)
        return schema_of_generic(evaluator, value);
    if (expr->kind == EXPR_MEMBER && text_equal(expr->text, "shape") &&
        !value_step(evaluator, value).expr)
        return schema_of(evaluator, value_within(value, expr->subject));
    if (expr->kind == EXPR_CALL)
        return schema_of_call(evaluator, value);
    if (expr->kind == EXPR_OBJECT)
        return schema_of_object(evaluator, value);
    if (expr->kind == EXPR_CHOICE) {
        json_t *schema = schema_of(evaluator, value_within(value, expr->subject));
        g_autoptr(json_t) other = schema_of(evaluator, value_within(value, expr->first));
        add_properties_of(schema, other);
        json_object_update_missing(schema, other);
        return schema;
    }
    Value step = value_step(evaluator, value);
    return step.expr ? schema_of(evaluator, step)
                     : json_pack("{s:s*}", "type", json_type_named(expr_last_name(expr)));
}

static json_t *schema_of(Evaluator *evaluator, Value value)
{
    if (!value.expr || evaluator->depth > MAX_SCHEMA_DEPTH || !evaluator_enter(evaluator))
        return json_object();
    evaluator->steps_left -= STEPS_FOR_A_SCHEMA;
    json_t *schema = schema_of_known(evaluator, value);
    evaluator_leave(evaluator);
    return schema;
}

static void remove_marks(json_t *json)
{
    json_object_del(json, OPTIONAL_MARK);
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        remove_marks(json_object_iter_value(at));
    for (size_t i = 0; i < json_array_size(json); i++)
        remove_marks(json_array_get(json, i));
}

json_t *schema_of_value(Evaluator *evaluator, Value value)
{
    json_t *schema = schema_of(evaluator, value);
    json_object_update_missing_new(schema, object_schema());
    remove_marks(schema);
    return schema;
}

/* What follows "name:" or "name (type):" on a line of the docstring. */
static void describe_from_docstring(json_t *schema, const char *name, const char *doc)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern =
        g_strdup_printf("^[ \\t]*(?::param )?%s(?: \\([^)\\n]*\\))?: *(\\S.*)", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *text =
        regex && g_regex_match(regex, doc, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    if (text)
        member_set_text(schema, "description", text);
}

static gboolean is_context(const Expr *type)
{
    if (type->kind == EXPR_INDEX || type->kind == EXPR_CHOICE)
        type = text_equal(expr_last_name(type->subject), "Optional") && type->first ? type->first
                                                                                    : type->subject;
    return text_equal(expr_last_name(type), "Context");
}

json_t *schema_of_function(Evaluator *evaluator, Value value)
{
    const Function *function = value.expr->function;
    json_t *schema = object_schema();
    for (const Expr *parameter = function->parameters; parameter && evaluator->steps_left > 0;
         parameter = parameter->next) {
        if (!parameter->text || is_context(parameter->subject))
            continue;
        json_t *property = schema_of_parameter(evaluator, value_within(value, parameter));
        if (function->doc && !member_get(property, "description")) {
            describe_from_docstring(property, parameter->text, function->doc);
            evaluator->steps_left -= (gint64)strlen(function->doc);
        }
        add_property(schema, parameter->text, property);
    }
    remove_marks(schema);
    return schema;
}
