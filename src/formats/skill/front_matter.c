#include "formats/skill/front_matter.h"

#include "base/text.h"

#include <string.h>
#include <yaml.h>

#define MAX_BYTES (64 * 1024)
#define MAX_DEPTH 16

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

static json_t *read_node(yaml_parser_t *parser, const yaml_event_t *event, int depth);

static json_t *read_sequence(yaml_parser_t *parser, int depth)
{
    g_autoptr(json_t) list = json_array();
    for (;;) {
        g_auto(yaml_event_t) event = {0};
        if (!yaml_parser_parse(parser, &event))
            return NULL;
        if (event.type == YAML_SEQUENCE_END_EVENT)
            return g_steal_pointer(&list);
        if (json_array_append_new(list, read_node(parser, &event, depth)) != 0)
            return NULL;
    }
}

static json_t *read_mapping(yaml_parser_t *parser, int depth)
{
    g_autoptr(json_t) object = json_object();
    for (;;) {
        g_auto(yaml_event_t) key = {0};
        g_auto(yaml_event_t) value = {0};
        if (!yaml_parser_parse(parser, &key))
            return NULL;
        if (key.type == YAML_MAPPING_END_EVENT)
            return g_steal_pointer(&object);
        if (key.type != YAML_SCALAR_EVENT || !yaml_parser_parse(parser, &value))
            return NULL;
        const char *name = (const char *)key.data.scalar.value;
        if (json_object_get(object, name) ||
            json_object_set_new(object, name, read_node(parser, &value, depth)) != 0)
            return NULL;
    }
}

/* NULL for bad YAML, and for an alias, which could expand without bound. */
static json_t *read_node(yaml_parser_t *parser, const yaml_event_t *event, int depth)
{
    if (event->type == YAML_SCALAR_EVENT)
        return json_text((const char *)event->data.scalar.value);
    if (depth >= MAX_DEPTH)
        return NULL;
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return read_sequence(parser, depth + 1);
    return event->type == YAML_MAPPING_START_EVENT ? read_mapping(parser, depth + 1) : NULL;
}

static json_t *read_yaml(const char *text)
{
    g_auto(yaml_parser_t) parser;
    if (!yaml_parser_initialize(&parser))
        return NULL;
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    g_autoptr(json_t) fields = NULL;
    for (;;) {
        g_auto(yaml_event_t) event = {0};
        if (!yaml_parser_parse(&parser, &event))
            return NULL;
        if (event.type == YAML_STREAM_END_EVENT)
            return g_steal_pointer(&fields);
        if (event.type == YAML_STREAM_START_EVENT || event.type == YAML_DOCUMENT_START_EVENT ||
            event.type == YAML_DOCUMENT_END_EVENT)
            continue;
        if (fields || event.type != YAML_MAPPING_START_EVENT)
            return NULL;
        fields = read_mapping(&parser, 1);
        if (!fields)
            return NULL;
    }
}

static void set_loose_field(json_t *fields, const char *key, GString *value)
{
    char *text = g_strstrip(value->str);
    size_t length = strlen(text);
    if (length >= 2 && strchr("\"'", text[0]) && text[length - 1] == text[0]) {
        text[length - 1] = '\0';
        text++;
    }
    if (key && !json_object_get(fields, key))
        member_set_text(fields, key, text);
}

/* Each `key: value` at the margin, with the lines that follow it. */
static json_t *read_loosely(const char *text)
{
    json_t *fields = json_object();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) value = g_string_new(NULL);
    const char *key = NULL;
    for (char **line = lines; *line; line++) {
        size_t name = strspn(*line, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-");
        if (name == 0 || (*line)[name] != ':') {
            g_string_append_printf(value, " %s", g_strstrip(*line));
            continue;
        }
        set_loose_field(fields, key, value);
        (*line)[name] = '\0';
        key = *line;
        const char *rest = g_strstrip(*line + name + 1);
        g_string_assign(value, rest[strspn(rest, ">|+-")] ? rest : "");
    }
    set_loose_field(fields, key, value);
    return fields;
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static gboolean is_marker(const char *line, const char *marker)
{
    if (!g_str_has_prefix(line, marker))
        return FALSE;
    const char *rest = line + strlen(marker);
    rest += strspn(rest, " \t");
    return *rest == '\n' || *rest == '\0';
}

FrontMatter front_matter_read(const char *text, size_t length)
{
    g_autofree char *head = g_strndup(text, MIN(length, MAX_BYTES));
    /* Agents want the marker on the first line, so any lead makes it broken. */
    const char *opening = head + strspn(head, " \t\n");
    if (g_str_has_prefix(opening, "```"))
        opening = next_line(opening);
    if (!is_marker(opening, "---"))
        return (FrontMatter){FRONT_MATTER_MISSING, json_object(), 0};

    const char *start = next_line(opening), *end = start;
    while (*end && !is_marker(end, "---") && !is_marker(end, "..."))
        end = next_line(end);
    gboolean is_closed = *end != '\0';
    if (!is_closed) {
        const char *blank = strstr(start, "\n\n");
        end = blank ? blank : end;
    }

    g_autofree char *yaml = g_strndup(start, (size_t)(end - start));
    json_t *fields = read_yaml(yaml);
    return (FrontMatter){
        .state = fields && is_closed && opening == head ? FRONT_MATTER_VALID : FRONT_MATTER_BROKEN,
        .fields = fields ? fields : read_loosely(yaml),
        .body_offset = (size_t)(next_line(end) - head),
    };
}
