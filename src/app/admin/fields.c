#include "app/admin/fields.h"

#include "base/json_write.h"
#include "base/message.h"
#include "base/text.h"

static const char *const type_names[] = {[FIELD_TEXT] = "text",
                                         [FIELD_NUMBER] = "number",
                                         [FIELD_FLAG] = "boolean",
                                         [FIELD_OBJECT] = "object"};

/* A form sends each line break as two characters. */
static json_t *read_text(const Field *field, const char *given, GError **error)
{
    g_autofree char *trimmed = text_trim(given);
    g_autoptr(GString) text = g_string_new(trimmed);
    g_string_replace(text, "\r\n", "\n", 0);
    int longest = field->longest ? field->longest : LONGEST_FIELD_TEXT;
    if (g_utf8_strlen(text->str, -1) > longest)
        return fail_null_with(
            error, ERROR_INPUT,
            message_new(N_("[field_too_long] \"%s\" is longer than %s characters"), field->name,
                        text_count(longest).text));
    return json_text(text->str);
}

static json_t *read_number(const Field *field, const json_t *given, GError **error)
{
    gint64 number = json_integer_value(given);
    if (json_is_string(given) &&
        !g_ascii_string_to_signed(json_string_value(given), 10, 1, G_MAXINT64, &number, NULL))
        number = 0;
    return number > 0
               ? json_integer(number)
               : fail_null(error, ERROR_INPUT, "\"%s\" must be a whole number from 1", field->name);
}

static json_t *read_value(const Field *field, json_t *given, GError **error)
{
    const char *text = json_string_value(given);
    if (field->type == FIELD_NUMBER)
        return read_number(field, given, error);
    if (field->type == FIELD_TEXT && text)
        return read_text(field, text, error);
    if (field->type == FIELD_FLAG &&
        (json_is_boolean(given) || text_equal(text, "true") || text_equal(text, "false")))
        return json_boolean(json_is_true(given) || text_equal(text, "true"));
    if (field->type == FIELD_OBJECT) {
        g_autoptr(json_t) object = text ? json_parse(text, -1, NULL) : json_incref(given);
        if (json_is_object(object))
            return g_steal_pointer(&object);
    }
    return fail_null(error, ERROR_INPUT, "\"%s\" must be %s", field->name,
                     field->type == FIELD_TEXT   ? "text"
                     : field->type == FIELD_FLAG ? "true or false"
                                                 : "a JSON object");
}

static json_t *read_list(const Field *field, json_t *given, GError **error)
{
    g_autoptr(json_t) items = json_is_array(given) ? json_incref(given) : json_pack("[O]", given);
    if (json_array_size(items) > LONGEST_FIELD_LIST)
        return fail_null(error, ERROR_INPUT, "\"%s\" has more than %d items", field->name,
                         LONGEST_FIELD_LIST);
    g_autoptr(json_t) list = json_array();
    for (size_t i = 0; i < json_array_size(items); i++)
        if (json_array_append_new(list, read_value(field, json_array_get(items, i), error)) != 0)
            return NULL;
    return g_steal_pointer(&list);
}

static gboolean is_blank(const json_t *value)
{
    if (!json_is_string(value))
        return !value || (json_is_array(value) && json_array_size(value) == 0);
    g_autofree char *trimmed = text_trim(json_string_value(value));
    return !*trimmed;
}

static gboolean check_names(const Field *fields, const json_t *given, GError **error)
{
    g_autoptr(json_t) names = json_array();
    for (const Field *field = fields; field->name; field++)
        json_array_append_new(names, json_string(field->name));
    for (void *at = json_object_iter((json_t *)given); at;
         at = json_object_iter_next((json_t *)given, at)) {
        if (json_list_has(names, json_object_iter_key(at)))
            continue;
        g_autofree char *shown = text_shorten(json_object_iter_key(at), 60);
        g_autofree char *known = json_list_join(names, ", ");
        return fail(error, ERROR_INPUT, "\"%s\" is not known here; this takes %s", shown,
                    *known ? known : "nothing");
    }
    return TRUE;
}

json_t *fields_read(const Field *fields, const json_t *given, GError **error)
{
    if (!check_names(fields, given, error))
        return NULL;
    g_autoptr(json_t) input = json_object();
    for (const Field *field = fields; field->name; field++) {
        json_t *value = member_get(given, field->name);
        if (is_blank(value) && field->is_required)
            return fail_null_with(
                error, ERROR_INPUT,
                message_new(N_("[field_missing] \"%s\" is missing"), field->name));
        if (is_blank(value))
            continue;
        value = field->is_list ? read_list(field, value, error) : read_value(field, value, error);
        if (!value)
            return NULL;
        member_set(input, field->name, value);
    }
    return g_steal_pointer(&input);
}

json_t *fields_describe(const Field *fields)
{
    json_t *list = json_array();
    for (const Field *field = fields; field->name; field++)
        json_array_append_new(list, json_pack("{s:s, s:s, s:b, s:b}", "name", field->name, "type",
                                              type_names[field->type], "list", field->is_list,
                                              "required", field->is_required));
    return list;
}

char *field_value_text(const json_t *value)
{
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (!json_is_array(value))
        return json_write(value, JSON_STYLE_COMPACT);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_autofree char *item = field_value_text(json_array_get(value, i));
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", item);
    }
    return g_string_free(text, FALSE);
}
