#include "formats/yaml_tree.h"

#include <string.h>
#include <yaml.h>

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

json_t *yaml_tree_read(const char *text)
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
