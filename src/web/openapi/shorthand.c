#include "web/openapi/shorthand.h"

#include "base/text.h"

#include <string.h>

#define NOTE_MARK " -- "

json_t *component_reference(const char *section, const char *name)
{
    return json_pack("{s:o}", "$ref", json_sprintf("#/components/%s/%s", section, name));
}

static gboolean is_type(const char *word)
{
    static const char *const types[] = {"string", "integer", "number", "boolean", "object", "null"};
    return text_position(word, types, G_N_ELEMENTS(types)) >= 0;
}

static json_t *list_of(json_t *items)
{
    return json_pack("{s:s, s:o}", "type", "array", "items", items);
}

static json_t *expand_word(const char *word)
{
    g_autofree char *element = g_strndup(word, MAX(strlen(word), 2) - 2);
    if (g_str_has_suffix(word, "[]"))
        return list_of(expand_word(element));
    if (g_str_has_suffix(word, "{}"))
        return json_pack("{s:s, s:o}", "type", "object", "additionalProperties",
                         expand_word(element));
    if (*word == '$')
        return component_reference("schemas", word + 1);
    if (is_type(word))
        return json_pack("{s:s}", "type", word);
    return text_equal(word, "any") ? json_object()
                                   : json_pack("{s:s, s:[s]}", "type", "string", "enum", word);
}

/* Types alone, and words alone or with null, take their plainer forms. */
static json_t *expand_choice(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, "|", -1);
    if (!words[1])
        return expand_word(text);
    g_autoptr(json_t) choices = json_array();
    g_autoptr(json_t) types = json_array();
    g_autoptr(json_t) values = json_array();
    for (char **word = words; *word; word++) {
        json_t *choice = expand_word(*word);
        if (is_type(*word))
            json_array_append_new(types, json_string(*word));
        if (member_get(choice, "enum") || text_equal(*word, "null"))
            json_array_append_new(values, is_type(*word) ? json_null() : json_string(*word));
        json_array_append_new(choices, choice);
    }
    if (json_array_size(types) == json_array_size(choices))
        return json_pack("{s:O}", "type", types);
    if (json_array_size(values) < json_array_size(choices))
        return json_pack("{s:O}", "anyOf", choices);
    json_t *type =
        json_array_size(types) > 0 ? json_pack("[s, s]", "string", "null") : json_string("string");
    return json_pack("{s:o, s:O}", "type", type, "enum", values);
}

static json_t *expand_text(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, NOTE_MARK, 2);
    json_t *schema = *text == '{' ? json_parse(parts[0], -1, NULL) : expand_choice(parts[0]);
    if (schema && parts[1])
        member_set_text(schema, "description", parts[1]);
    return schema;
}

static void add_members(json_t *schema, const json_t *members, const json_t *named)
{
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)members, key, value) {
        if (text_equal(key, "(with)"))
            add_members(schema, member_get(named, json_string_value(value) + 1), named);
        if (*key == '(')
            continue;
        g_autofree char *name = g_strndup(key, strcspn(key, "?"));
        member_set(member_get(schema, "properties"), name, shorthand_expand(value, named));
        if (text_equal(name, key))
            json_array_append_new(member_get(schema, "required"), json_string(name));
    }
}

json_t *shorthand_expand(const json_t *shorthand, const json_t *named)
{
    if (json_is_string(shorthand))
        return expand_text(json_string_value(shorthand));
    if (json_is_array(shorthand))
        return list_of(shorthand_expand(json_array_get(shorthand, 0), named));
    const json_t *others = member_get(shorthand, "(others)");
    json_t *schema =
        json_pack("{s:s, s:s*, s:{}, s:[], s:o}", "type", "object", "description",
                  member_text(shorthand, "(about)"), "properties", "required",
                  "additionalProperties", others ? shorthand_expand(others, named) : json_false());
    add_members(schema, shorthand, named);
    return schema;
}
