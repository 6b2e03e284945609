#include "formats/reviews/schema_check.h"

#include "base/json_write.h"
#include "base/resource.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum {
    MAX_QUOTED_CHARACTERS = 40
};

typedef struct {
    const json_t *root;
    GString *path;
} Walk;

static gboolean check_value(Walk *walk, const json_t *schema, const json_t *value, GError **error);

json_t *schema_load(const char *resource)
{
    json_t *schema = json_parse(resource_get(resource, NULL), -1, NULL);
    g_assert(schema);
    return schema;
}

static gboolean refuse(const Walk *walk, const char *wanted, const json_t *value, GError **error)
{
    g_autofree char *written = json_is_object(value)  ? g_strdup("an object")
                               : json_is_array(value) ? g_strdup("a list")
                                                      : json_write(value, JSON_STYLE_COMPACT);
    g_autofree char *found = text_shorten(written, MAX_QUOTED_CHARACTERS);
    return fail(error, ERROR_INPUT, "%s: must be %s, not %s", walk->path->str, wanted, found);
}

static gboolean has_type(const json_t *value, const char *type)
{
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        return text_equal(type, "object");
    case JSON_ARRAY:
        return text_equal(type, "array");
    case JSON_STRING:
        return text_equal(type, "string");
    case JSON_INTEGER:
    case JSON_REAL:
        return text_equal(type, "number") ||
               (text_equal(type, "integer") && fmod(json_number_value(value), 1) == 0);
    case JSON_NULL:
        return text_equal(type, "null");
    default:
        return text_equal(type, "boolean");
    }
}

static const char *type_in_words(const char *type)
{
    static const char *const types[] = {"object",  "array",   "string", "number",
                                        "integer", "boolean", "null"};
    static const char *const words[] = {"an object",      "a list",        "text", "a number",
                                        "a whole number", "true or false", "null"};
    return words[text_position(type, types, G_N_ELEMENTS(types))];
}

static gboolean check_type(const Walk *walk, const json_t *types, const json_t *value,
                           GError **error)
{
    if (json_is_string(types))
        return has_type(value, json_string_value(types)) ||
               refuse(walk, type_in_words(json_string_value(types)), value, error);

    for (size_t i = 0; i < json_array_size(types); i++)
        if (has_type(value, json_string_value(json_array_get(types, i))))
            return TRUE;
    g_autoptr(json_t) words = json_array();
    for (size_t i = 0; i < json_array_size(types); i++)
        json_array_append_new(
            words, json_string(type_in_words(json_string_value(json_array_get(types, i)))));
    g_autofree char *wanted = json_list_join(words, " or ");
    return refuse(walk, wanted, value, error);
}

static gboolean check_enum(const Walk *walk, const json_t *choices, const json_t *value,
                           GError **error)
{
    for (size_t i = 0; i < json_array_size(choices); i++)
        if (json_same(json_array_get(choices, i), value))
            return TRUE;
    g_autofree char *listed = json_list_join(choices, ", ");
    g_autofree char *wanted = g_strconcat("one of ", listed, NULL);
    return refuse(walk, wanted, value, error);
}

static gboolean check_number(const Walk *walk, const json_t *schema, const json_t *value,
                             GError **error)
{
    double number = json_number_value(value);
    double minimum = member_number(schema, "minimum", -INFINITY);
    double maximum = member_number(schema, "maximum", INFINITY);
    if (number >= minimum && number <= maximum)
        return TRUE;
    g_autofree char *wanted = isinf(maximum) ? g_strdup_printf("at least %g", minimum)
                                             : g_strdup_printf("from %g to %g", minimum, maximum);
    return refuse(walk, wanted, value, error);
}

static gboolean has_format(const char *text, const char *format)
{
    if (text_equal(format, "regex")) {
        g_autoptr(GRegex) regex = g_regex_new(text, 0, 0, NULL);
        return regex != NULL;
    }
    Instant instant;
    gboolean is_date = strlen(text) == strlen("2026-05-03");
    return instant_parse(text, &instant) && is_date == text_equal(format, "date");
}

static gboolean check_text(const Walk *walk, const json_t *schema, const json_t *value,
                           GError **error)
{
    const char *text = json_string_value(value);
    const char *format = member_text(schema, "format");
    if (member_integer(schema, "minLength", 0) > 0 && !*text)
        return fail(error, ERROR_INPUT, "%s: must not be empty", walk->path->str);
    gint64 most = member_integer(schema, "maxLength", G_MAXINT64);
    if (most < (gint64)json_string_length(value) && g_utf8_strlen(text, -1) > most)
        return fail(error, ERROR_INPUT, "%s: must have at most %" G_GINT64_FORMAT " characters",
                    walk->path->str, most);
    return !format || has_format(text, format) ||
           refuse(walk, member_text(schema, "title"), value, error);
}

static gboolean check_list(Walk *walk, const json_t *schema, const json_t *list, GError **error)
{
    gint64 count = (gint64)json_array_size(list);
    gint64 most = member_integer(schema, "maxItems", G_MAXINT64);
    if (count == 0 && member_integer(schema, "minItems", 0) > 0)
        return fail(error, ERROR_INPUT, "%s: must not be empty", walk->path->str);
    if (count > most)
        return fail(error, ERROR_INPUT, "%s: must have at most %" G_GINT64_FORMAT " items",
                    walk->path->str, most);

    const json_t *items = member_get(schema, "items");
    size_t length = walk->path->len;
    for (size_t i = 0; items && i < json_array_size(list); i++) {
        g_string_append_printf(walk->path, "[%zu]", i);
        if (!check_value(walk, items, json_array_get(list, i), error))
            return FALSE;
        g_string_truncate(walk->path, length);
    }
    return TRUE;
}

static gboolean refuse_member(const Walk *walk, json_t *properties, const char *key, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (void *at = json_object_iter(properties); at; at = json_object_iter_next(properties, at))
        g_ptr_array_add(known, (gpointer)json_object_iter_key(at));
    g_ptr_array_add(known, NULL);
    const char *nearest = text_nearest(key, (const char *const *)known->pdata);
    if (nearest)
        return fail(error, ERROR_INPUT, "%s: unknown member; did you mean '%s'?", walk->path->str,
                    nearest);
    return fail(error, ERROR_INPUT, "%s: unknown member", walk->path->str);
}

static gboolean check_object(Walk *walk, const json_t *schema, const json_t *object, GError **error)
{
    json_t *properties = member_get(schema, "properties");
    gboolean is_closed = json_is_false(member_get(schema, "additionalProperties"));
    size_t length = walk->path->len;
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)object, key, value) {
        const json_t *property = member_get(properties, key);
        g_string_append_c(walk->path, '.');
        g_string_append(walk->path, key);
        if (!property && is_closed)
            return refuse_member(walk, properties, key, error);
        if (property && !check_value(walk, property, value, error))
            return FALSE;
        g_string_truncate(walk->path, length);
    }

    const json_t *required = member_get(schema, "required");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!json_object_get(object, name))
            return fail(error, ERROR_INPUT, "%s.%s: is missing", walk->path->str, name);
    }
    if (json_object_size(object) == 0 && member_integer(schema, "minProperties", 0) > 0)
        return fail(error, ERROR_INPUT, "%s: must not be empty", walk->path->str);
    return TRUE;
}

/* A schema with alternatives says in its title what they amount to. */
static gboolean check_alternatives(Walk *walk, const json_t *schema, const json_t *value,
                                   GError **error)
{
    const json_t *alternatives = member_get(schema, "anyOf");
    size_t length = walk->path->len;
    for (size_t i = 0; i < json_array_size(alternatives); i++) {
        if (check_value(walk, json_array_get(alternatives, i), value, NULL))
            return TRUE;
        g_string_truncate(walk->path, length);
    }
    return refuse(walk, member_text(schema, "title"), value, error);
}

static gboolean check_value(Walk *walk, const json_t *schema, const json_t *value, GError **error)
{
    const char *reference = member_text(schema, "$ref");
    if (reference)
        schema = member_get(member_get(walk->root, "$defs"), reference + strlen("#/$defs/"));

    const json_t *types = member_get(schema, "type");
    const json_t *choices = member_get(schema, "enum");
    if ((types && !check_type(walk, types, value, error)) ||
        (choices && !check_enum(walk, choices, value, error)) ||
        (member_get(schema, "anyOf") && !check_alternatives(walk, schema, value, error)))
        return FALSE;

    if (json_is_number(value))
        return check_number(walk, schema, value, error);
    if (json_is_string(value))
        return check_text(walk, schema, value, error);
    if (json_is_array(value))
        return check_list(walk, schema, value, error);
    return !json_is_object(value) || check_object(walk, schema, value, error);
}

gboolean schema_check(const json_t *schema, const json_t *value, GError **error)
{
    g_autoptr(GString) path = g_string_new("$");
    Walk walk = {schema, path};
    return check_value(&walk, schema, value, error);
}

json_t *schema_parse(const char *resource, const char *text, size_t length, GError **error)
{
    g_autoptr(json_t) schema = schema_load(resource);
    g_autoptr(json_t) value = json_parse(text, (gssize)length, error);
    return value && schema_check(schema, value, error) ? g_steal_pointer(&value) : NULL;
}

gboolean schema_check_unique_ids(const json_t *list, const char *path, GError **error)
{
    g_autoptr(json_t) seen = json_object();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *id = member_text(json_array_get(list, i), "id");
        if (json_object_get(seen, id))
            return fail(error, ERROR_INPUT, "%s[%zu].id: '%s' is used twice", path, i, id);
        member_set(seen, id, json_true());
    }
    return TRUE;
}
