#include "base/message.h"

#include "base/error_extra.h"
#include "base/json_write.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define PARTS_SUFFIX "_parts"

static json_t *take_text(GString *text, const char *value, size_t most)
{
    g_autofree char *part = value ? g_strndup(value, strnlen(value, most)) : g_strdup("");
    g_string_append(text, part);
    return json_text(part);
}

static json_t *take_integer(GString *text, gint64 value)
{
    json_append_integer(text, value);
    return json_integer(value);
}

/* Appends the value of the conversion after a "%", and moves `*at` to its last letter. */
static json_t *take_value(GString *text, const char **at, va_list *values)
{
    size_t most = **at == '.' ? strtoul(*at + 1, (char **)at, 10) : G_MAXSIZE;
    if (**at == 's')
        return take_text(text, va_arg(*values, const char *), most);
    if (**at == 'd')
        return take_integer(text, va_arg(*values, int));
    if (**at == 'l' || **at == 'z')
        return take_integer(text, *(*at)++ == 'l' ? va_arg(*values, long)
                                                  : (gint64)va_arg(*values, size_t));
    if (**at == 'g') {
        double number = va_arg(*values, double);
        if (number >= 1 && number < 1e6 && number == (int)number)
            json_append_integer(text, (int)number);
        else
            g_string_append_printf(text, "%g", number);
        return json_real(number);
    }
    g_assert(**at == 'p');
    json_t *inner = va_arg(*values, json_t *);
    g_string_append(text, inner ? message_text(inner) : "");
    return inner ? inner : json_string("");
}

json_t *message_from_list(const char *format, va_list given)
{
    const char *code_end = *format == '[' ? strstr(format, "] ") : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(json_t) values = json_array();
    va_list rest;
    va_copy(rest, given);
    for (const char *at = code_end ? code_end + strlen("] ") : format; *at; at++) {
        if (*at == '%' && *++at != '%')
            json_array_append_new(values, take_value(text, &at, &rest));
        else
            g_string_append_c(text, *at);
    }
    va_end(rest);
    return code_end
               ? json_pack("{s:s%, s:O, s:o}", "code", format + 1, (size_t)(code_end - format - 1),
                           "values", values, "text", json_text(text->str))
               : json_text(text->str);
}

json_t *message_new(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    json_t *message = message_from_list(format, values);
    va_end(values);
    return message;
}

const char *message_text(const json_t *message)
{
    return json_is_string(message) ? json_string_value(message) : member_text(message, "text");
}

json_t *message_parts(const json_t *message)
{
    return json_is_object(message) ? json_pack("{s:O, s:O}", "code", member_get(message, "code"),
                                               "values", member_get(message, "values"))
                                   : NULL;
}

/* A message from its English and its {code, values}. Either may be NULL. */
static json_t *message_of_parts(const char *text, const json_t *parts)
{
    if (!member_text(parts, "code") || !member_get(parts, "values") || !text)
        return text ? json_text(text) : NULL;
    json_t *message = json_copy((json_t *)parts);
    member_set_text(message, "text", text);
    return message;
}

void member_set_message(json_t *object, const char *key, json_t *message)
{
    g_autofree char *parts_key = g_strconcat(key, PARTS_SUFFIX, NULL);
    json_t *parts = message_parts(message);
    member_set_text(object, key, message_text(message));
    if (parts)
        member_set(object, parts_key, parts);
    else
        json_object_del(object, parts_key);
    json_decref(message);
}

json_t *member_message(const json_t *object, const char *key)
{
    g_autofree char *parts_key = g_strconcat(key, PARTS_SUFFIX, NULL);
    return message_of_parts(member_text(object, key), member_get(object, parts_key));
}

static void release(gpointer message)
{
    json_decref(message);
}

void error_set_message(GError **error, ErrorCode code, json_t *message)
{
    GError *failure = g_error_new_literal(ASSAY_ERROR, (int)code, message_text(message));
    *error_extra(failure) = g_bytes_new_with_free_func(message, sizeof *message, release, message);
    g_propagate_error(error, failure);
}

json_t *error_message(const GError *error)
{
    GBytes **extra = error_extra(error);
    json_t *given = extra && *extra ? (json_t *)g_bytes_get_data(*extra, NULL) : NULL;
    return text_equal(message_text(given), error->message) ? json_incref(given)
                                                           : json_text(error->message);
}
