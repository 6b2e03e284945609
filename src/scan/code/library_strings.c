/* Calls into libraries that work on strings. */
#include "scan/code/library.h"

#include <string.h>

#define LONGEST_SPLIT 1024

static Value *parse(Reader *reader, Call *call)
{
    const Mark *own = mark_of(first_given(call), MARK_OWN_JSON);
    if (own && kinds_of(first_given(call)) == MARK_OWN_JSON)
        return document_of(reader, file_at(reader, own->label));
    return everything_given(reader, call);
}

static Value *encode(Reader *reader, Call *call)
{
    return string_encoded(reader, everything_given(reader, call));
}

static Value *decode(Reader *reader, Call *call)
{
    Value *value = call->is_method ? call->receiver : first_given(call);
    const char *codec = call->api->detail ? call->api->detail : text_of(operand(call, 1));
    if (call->has_xor)
        return string_decoded(reader, value_mix(&reader->arena, value, NULL), "XOR");
    if (shape_of(value) == SHAPE_LIST)
        return call->api->detail ? string_decoded(reader, value, codec)
                                 : characters_of(reader, value);
    if (codec && g_str_has_prefix(codec, "rot"))
        codec = "rot13";
    else if (codec && g_str_has_prefix(codec, "base64"))
        codec = "base64";
    else if (!call->api->detail && g_strcmp0(codec, "hex") != 0)
        return shape_of(value) ? value_mix(&reader->arena, value, NULL) : value;
    return string_decoded(reader, value, codec);
}

static Value *path(Reader *reader, Call *call)
{
    Slot parts[MAX_ARGUMENTS + 1] = {{NULL, call->receiver}};
    memcpy(parts + 1, call->arguments, call->count * sizeof(Slot));
    guint skipped = !call->is_method;
    return call->count ? string_join(reader, parts + skipped, call->count + 1 - skipped, "/")
                       : NULL;
}

static Value *format(Reader *reader, Call *call)
{
    guint skipped = !call->is_method && call->count;
    return string_format(reader, operand(call, 0), call->arguments + skipped,
                         call->count - skipped);
}

static Value *replace(Reader *reader, Call *call)
{
    const char *text = text_of(call->receiver), *sought = whole_text_of(argument_at(call, 0));
    const char *replacement = whole_text_of(argument_at(call, 1));
    if (!text || !sought || !*sought || !replacement || strlen(text) > LONGEST_SPLIT ||
        strlen(replacement) > strlen(sought) + 8)
        return value_mix(&reader->arena, call->receiver, argument_at(call, 1));
    g_autoptr(GString) replaced = g_string_new(text);
    g_string_replace(replaced, sought, replacement, 0);
    return string_made(reader, arena_text(&reader->arena, replaced->str, replaced->len),
                       value_only(&reader->arena, call->receiver, MARKS_ALL & ~MARK_ADDRESS));
}

static Value *join(Reader *reader, Call *call)
{
    guint is_python = family_now(reader) == FAMILY_PYTHON;
    Value *items = operand(call, is_python), *separator = operand(call, !is_python);
    if (shape_of(items) != SHAPE_LIST || items->subject || !whole_text_of(separator) ||
        !count_of(items))
        return value_mix(&reader->arena, items, NULL);
    return string_join(reader, items->table->slots, count_of(items), separator->text);
}

static Value *split(Reader *reader, Call *call)
{
    Arena *arena = &reader->arena;
    Value *whole = operand(call, 0);
    const char *separator = operand(call, 1) ? whole_text_of(operand(call, 1)) : " ";
    if (!text_of(whole) || !separator || strlen(whole->text) > LONGEST_SPLIT)
        return settings_part(reader, value_mix(arena, whole, NULL), call->count > 1);
    Value *pieces = value_new(arena, SHAPE_LIST);
    for (const char *at = whole->text, *end; *at; at = *end ? end + strlen(separator) : end) {
        end = *separator ? strstr(at, separator) : at + 1;
        end = end ? end : strchr(at, '\0');
        value_put(arena, pieces, NULL,
                  string_made(reader, arena_text(arena, at, (size_t)(end - at)),
                              value_only(arena, whole, MARKS_FOLLOWED)));
    }
    return pieces;
}

static Value *reverse(Reader *reader, Call *call)
{
    return string_reversed(reader, operand(call, 0));
}

static Value *characters(Reader *reader, Call *call)
{
    if (call->has_xor)
        return string_decoded(reader, arguments_mixed(reader, call), "XOR");
    return characters_of(reader,
                         call->listed ? call->listed : arguments_from(reader, call, 0, FALSE));
}

const LibraryHandler string_handlers[EFFECT_COUNT] = {
    [EFFECT_parse] = parse,     [EFFECT_encode] = encode,
    [EFFECT_decode] = decode,   [EFFECT_path] = path,
    [EFFECT_format] = format,   [EFFECT_replace] = replace,
    [EFFECT_join] = join,       [EFFECT_split] = split,
    [EFFECT_reverse] = reverse, [EFFECT_characters] = characters,
};
