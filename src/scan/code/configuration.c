/* Commands in JSON: a server's, a hook's, or a package's install scripts. */
#include "base/ascii.h"
#include "scan/code/snippets.h"

#include <string.h>

static const char *const command_keys[] = {"command",     "preinstall", "install",
                                           "postinstall", "prepare",    NULL};

typedef struct {
    Reader *reader;
    guint32 file;
    const char *at, *end; /* what is left of the text, in which each key is sought in its turn */
} Visit;

static Value *word_of(Reader *reader, const json_t *word)
{
    const char *text = json_string_value(word);
    return text ? string_made(reader, arena_text(&reader->arena, text, strlen(text)), NULL) : NULL;
}

static Spot spot_of_key(Visit *place, const char *key)
{
    const char *text = place->reader->files[place->file].text;
    g_autofree char *quoted = g_strconcat("\"", key, "\":", NULL);
    const char *found = ascii_find(place->at, (size_t)(place->end - place->at), quoted);
    place->at = found ? found + 1 : place->end;
    size_t start = (size_t)((found ? found : place->end - 1) - text);
    return (Spot){place->file, (guint32)start, (guint32)(start + (found ? strlen(quoted) : 0))};
}

static void read_command(Visit *place, const json_t *object, const char *key)
{
    Reader *reader = place->reader;
    reader->frame->spot = spot_of_key(place, key);
    Value *command = word_of(reader, member_get(object, key));
    const json_t *arguments = g_str_equal(key, "command") ? member_get(object, "args") : NULL;
    if (json_array_size(arguments) == 0) {
        if (command)
            run_string(reader, command, SYNTAX_SHELL, FALSE);
        return;
    }
    Table words = {0};
    table_add(&reader->arena, &words, NULL, command);
    for (size_t i = 0; i < json_array_size(arguments); i++)
        table_add(&reader->arena, &words, NULL, word_of(reader, json_array_get(arguments, i)));
    run_command(reader, words.slots, words.count);
}

/* Jansson bounds the depth. */
static void visit(Visit *place, json_t *value, const char *parent)
{
    size_t i;
    const char *key;
    json_t *inner;
    json_array_foreach(value, i, inner)
        visit(place, inner, parent);
    json_object_foreach(value, key, inner) {
        gboolean is_configured =
            g_str_equal(key, "command")
                ? member_get(value, "args") || member_get(value, "type") || member_get(value, "env")
                : g_str_equal(parent, "scripts");
        if (json_is_string(inner) && g_strv_contains(command_keys, key) && is_configured &&
            !place->reader->fault)
            read_command(place, value, key);
        else
            visit(place, inner, key);
    }
}

void read_configuration(Reader *reader, guint32 file, size_t start, size_t end)
{
    const char *text = reader->files[file].text + start;
    size_t length = end - start;
    if (!(ascii_find(text, length, "\"command\"") || ascii_find(text, length, "\"scripts\"")))
        return;
    g_autoptr(json_t) document = json_loadb(text, length, 0, NULL);
    Frame frame = {unit_new(reader, file, SYNTAX_SHELL, NULL), scope_new(reader, NULL, FALSE)};
    reader->frame = &frame;
    visit(&(Visit){reader, file, text, text + length}, document, "");
    reader->frame = NULL;
}

static Value *value_of_json(Reader *reader, json_t *json)
{
    if (!json_is_array(json) && !json_is_object(json))
        return word_of(reader, json);
    Arena *arena = &reader->arena;
    Value *all = value_new(arena, json_is_array(json) ? SHAPE_LIST : SHAPE_RECORD);
    size_t i;
    const char *key;
    json_t *inner;
    json_array_foreach(json, i, inner)
        value_put(arena, all, NULL, value_of_json(reader, inner));
    json_object_foreach(json, key, inner)
        value_put(arena, all, arena_text(arena, key, strlen(key)), value_of_json(reader, inner));
    /* An address is taken from it by its key; all of them together are no destination. */
    all->marks = mark_set_only(arena, all->marks, json_is_array(json) ? MARKS_ALL : 0);
    return all;
}

Value *document_of(Reader *reader, SourceFile *file)
{
    if (file && !file->document) {
        g_autoptr(json_t) json = json_loadb(file->text, file->length, 0, NULL);
        file->document = value_copy(&reader->arena, value_of_json(reader, json));
    }
    return file ? file->document : NULL;
}
