#include "base/json_sharing.h"

#include "base/json_write.h"

#include <string.h>

enum {
    OUTER_LEVELS = 3, /* a reply, its result and a list */
    SMALL_TEXT = 400,
    KNOWN_VALUES = 20000,
};

typedef struct {
    const char *at, *end;
    json_t *known; /* small values, by their text */
    GString *text;
} Reading;

static gboolean share_within(Reading *reading, json_t *value);

/* The first equal value, borrowed; NULL when it is not small. */
static json_t *first_equal(Reading *reading, json_t *value)
{
    if (!share_within(reading, value) || json_string_length(value) > SMALL_TEXT)
        return NULL;
    json_append(g_string_truncate(reading->text, 0), value, JSON_STYLE_COMPACT);
    if (reading->text->len > SMALL_TEXT)
        return NULL;
    json_t *first = json_object_get(reading->known, reading->text->str);
    if (first)
        return first;
    if (json_object_size(reading->known) >= KNOWN_VALUES)
        json_object_clear(reading->known);
    json_object_set_nocheck(reading->known, reading->text->str, value);
    return value;
}

/* Whether all that it holds is small. */
static gboolean share_within(Reading *reading, json_t *value)
{
    gboolean are_small = TRUE;
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *first = first_equal(reading, json_array_get(value, i));
        are_small &= first && json_array_set(value, i, first) == 0;
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        json_t *first = first_equal(reading, json_object_iter_value(at));
        are_small &= first && json_object_iter_set(value, at, first) == 0;
    }
    return are_small;
}

static void skip_space(Reading *reading)
{
    while (reading->at < reading->end && *reading->at && strchr(" \t\r\n", *reading->at))
        reading->at++;
}

static gboolean take(Reading *reading, char mark)
{
    skip_space(reading);
    gboolean is_next = reading->at < reading->end && *reading->at == mark;
    reading->at += is_next;
    return is_next;
}

static json_t *read_whole(Reading *reading)
{
    json_error_t ending;
    json_t *value =
        json_loadb(reading->at, (size_t)(reading->end - reading->at),
                   JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &ending);
    reading->at += value ? ending.position : 0;
    return value;
}

/* Each item is shared before the next is read, so the whole is never held unshared. */
static json_t *read_items(Reading *reading)
{
    g_autoptr(json_t) list = json_array();
    if (take(reading, ']'))
        return g_steal_pointer(&list);
    do {
        json_t *item = read_whole(reading);
        if (json_array_append_new(list, item) != 0)
            return NULL;
        share_within(reading, item);
    } while (take(reading, ','));
    return take(reading, ']') ? g_steal_pointer(&list) : NULL;
}

static json_t *read_outer(Reading *reading, int level)
{
    if (take(reading, '['))
        return read_items(reading);
    if (level == OUTER_LEVELS || !take(reading, '{'))
        return read_whole(reading);
    g_autoptr(json_t) object = json_object();
    if (take(reading, '}'))
        return g_steal_pointer(&object);
    do {
        g_autoptr(json_t) name = read_whole(reading);
        const char *key = json_string_value(name);
        if (!key || json_object_get(object, key) || !take(reading, ':') ||
            json_object_set_new(object, key, read_outer(reading, level + 1)) != 0)
            return NULL;
    } while (take(reading, ','));
    return take(reading, '}') ? g_steal_pointer(&object) : NULL;
}

json_t *json_load_sharing(const char *text, size_t length, json_error_t *problem)
{
    g_autoptr(json_t) known = json_object();
    g_autoptr(GString) scratch = g_string_new(NULL);
    Reading reading = {text, text + length, known, scratch};
    json_t *value = length <= G_MAXINT ? read_outer(&reading, 1) : NULL;
    skip_space(&reading);
    if (value && reading.at == reading.end)
        return value;
    /* Jansson alone says what is wrong, and where. */
    json_decref(value);
    return json_load_any(text, length, problem);
}
