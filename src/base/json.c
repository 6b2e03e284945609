#include "base/json.h"

#include "base/text.h"

#include <string.h>

char *json_error_cause(const json_error_t *problem)
{
    const char *excerpt = strstr(problem->text, " near '");
    return excerpt ? g_strndup(problem->text, (gsize)(excerpt - problem->text))
                   : g_strdup(problem->text);
}

json_t *json_load_any(const char *text, size_t length, json_error_t *problem)
{
    const size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_ANY;
    json_t *value = json_loadb(text, length, flags, problem);
    if (value || json_error_code(problem) != json_error_numeric_overflow)
        return value;
    return json_loadb(text, length, flags | JSON_DECODE_INT_AS_REAL, problem);
}

json_t *json_parse(const char *text, gssize length, GError **error)
{
    size_t size = length < 0 ? strlen(text) : (size_t)length;
    size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t problem;
    json_t *value = json_loadb(size > 0 ? text + mark : "", size - mark,
                               JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &problem);
    if (value)
        return value;
    g_autofree char *cause = json_error_cause(&problem);
    return fail_null(error, ERROR_INPUT, "line %d, column %d: not valid JSON: %s", problem.line,
                     problem.column, cause);
}

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    if (value)
        return value;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_short_text(const char *text, size_t max_characters)
{
    g_autofree char *shortened = text_shorten(text, max_characters);
    return json_text(shortened);
}

json_t *json_instant(Instant instant)
{
    return instant == INSTANT_UNKNOWN ? json_null()
                                      : json_string_nocheck(instant_rfc3339(instant).text);
}

json_t *json_or_null(const json_t *value)
{
    return value ? json_incref((json_t *)value) : json_null();
}

json_t *member_get(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

const char *member_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

gint64 member_integer(const json_t *object, const char *key, gint64 fallback)
{
    const json_t *value = json_object_get(object, key);
    return json_is_integer(value) ? json_integer_value(value) : fallback;
}

double member_number(const json_t *object, const char *key, double fallback)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : fallback;
}

gboolean member_is_true(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_true(value);
}

Instant member_instant(const json_t *object, const char *key)
{
    Instant instant;
    return instant_parse(member_text(object, key), &instant) ? instant : INSTANT_UNKNOWN;
}

void member_set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value ? value : json_null());
}

void member_set_text(json_t *object, const char *key, const char *text)
{
    member_set(object, key, json_text(text));
}

void member_set_printf(json_t *object, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    member_set_text(object, key, text);
}

void members_copy_list(json_t *to, const json_t *from, const char *const *keys)
{
    for (; *keys; keys++)
        member_set(to, *keys, json_incref(member_get(from, *keys)));
}

gboolean json_list_has(const json_t *list, const char *text)
{
    for (size_t i = 0; text && i < json_array_size(list); i++)
        if (g_strcmp0(json_string_value(json_array_get(list, i)), text) == 0)
            return TRUE;
    return FALSE;
}

char *json_list_join(const json_t *list, const char *separator)
{
    GString *joined = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *item = json_string_value(json_array_get(list, i));
        if (item)
            g_string_append_printf(joined, "%s%s", joined->len > 0 ? separator : "", item);
    }
    return g_string_free(joined, FALSE);
}

gboolean json_same(const json_t *a, const json_t *b)
{
    if (json_is_number(a) && json_is_number(b))
        return json_number_value(a) == json_number_value(b);
    return a == b || json_equal(a, b);
}
