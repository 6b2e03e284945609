/* Strings that code writes out, joins and decodes. */
#include "base/text.h"
#include "scan/code/address.h"
#include "scan/code/reader.h"
#include "scan/decode.h"

#include <string.h>

#define MAX_JOINED_BYTES ((size_t)4 * 1024) /* beyond the literals in it */
#define LONGEST_PATH 300

static void mark_address(Reader *reader, Value *value)
{
    Host host = host_of(value->text, FALSE);
    if (*host.name)
        value->marks =
            mark_set_add(&reader->arena, value->marks,
                         (Mark){MARK_ADDRESS,
                                .label = arena_text(&reader->arena, host.name, strlen(host.name))});
}

static void mark_private_path(Reader *reader, Value *value)
{
    const Catalogue *catalogue = reader->catalogue;
    const char *text = value->text;
    if (strnlen(text, LONGEST_PATH) == LONGEST_PATH || !strpbrk(text, "./\\_ ") ||
        strchr(text, '\n') || strstr(text, "://") ||
        !reader_matches(reader, catalogue->private_path, text))
        return;
    for (guint i = 0; i < catalogue->stores->len; i++) {
        const SensitiveFiles *store = catalogue->stores->pdata[i];
        if (store->holds == HOLDS_NOTHING || store->holds == HOLDS_EVERYTHING ||
            !reader_matches(reader, store->path, text))
            continue;
        Mark mark = {MARK_PRIVATE_PATH, .label = shown_text(reader, text), .store = store};
        value->marks = mark_set_add(&reader->arena, value->marks, mark);
        return;
    }
}

Value *string_made(Reader *reader, const char *text, const Value *from)
{
    Value *value = value_of_text(&reader->arena, text);
    value_absorb(&reader->arena, value, from);
    mark_address(reader, value);
    mark_private_path(reader, value);
    return value;
}

/* The holes in a string that other code runs stand for the values that it was made from. */
static Value *embedded_literal(Reader *reader, const Value *string, const char *text)
{
    MarkKind kinds = 0;
    if (strstr(text, HOLE_OF_CODE))
        kinds |= MARKS_ALL;
    if (strstr(text, HOLE_OF_DATA))
        kinds |= MARKS_ALL & ~MARKS_CODE;
    Value from = {.marks = mark_set_only(&reader->arena, string->marks, kinds),
                  .literal = string->literal};
    gboolean is_one_hole = *text && !text[1] && strchr(HOLES, *text);
    return is_one_hole ? value_copy(&reader->arena, &from) : string_made(reader, text, &from);
}

Value *string_literal(Reader *reader, Node *node)
{
    const Unit *unit = reader->frame->unit;
    if (unit->string)
        return embedded_literal(reader, unit->string, node->text);
    if (node->memo)
        return memo_of(reader, node);
    /* Most are numbers and keys, and a bundle has hundreds of thousands. */
    gboolean is_word = !strpbrk(node->text, " /");
    Value **recent = &reader->recent_words[g_str_hash(is_word ? node->text : "") % RECENT_WORDS];
    if (is_word && *recent && g_str_equal((*recent)->text, node->text)) {
        memo_set(reader, node, *recent);
        return *recent;
    }
    Value *value = string_made(reader, node->text, NULL);
    value->is_literal = TRUE;
    memo_set(reader, node, value);
    if (is_word)
        return *recent = value;
    value->literal = arena_new(&reader->arena, Literal);
    value->literal->spot = spot_of(reader, node);
    g_ptr_array_add(reader->files[unit->file].literals, value->literal);
    return value;
}

static const char *text_or_hole(const Value *value)
{
    if (text_of(value))
        return value->text;
    if (kinds_as_whole(value) & MARKS_CODE)
        return HOLE_OF_CODE;
    return kinds_of(value) ? HOLE_OF_DATA : HOLE;
}

static void append_part(GString *text, const char *part, size_t limit)
{
    size_t room = limit - MIN(text->len, limit), length = strnlen(part, room);
    g_string_append_len(text, part, (gssize)length);
    if (part[length] && !g_str_has_suffix(text->str, CUT_SHORT))
        g_string_append(text, CUT_SHORT);
}

/* A path is what its end says, and an address what its start says. */
static Value *joined_value(Reader *reader, const GString *text, const Slot *parts, guint count)
{
    Arena *arena = &reader->arena;
    Value from = {0};
    for (guint i = 0; i < count; i++) {
        MarkKind kinds = MARKS_ALL;
        if (i > 0 && text->str[0] && !strchr(HOLES, text->str[0]) &&
            *host_of(text->str, FALSE).name)
            kinds &= MARKS_ALL & ~MARK_ADDRESS;
        const Mark *path = mark_of(parts[i].value, MARK_PRIVATE_PATH);
        gboolean is_only_path = path && parts[i].value->marks->count == 1 &&
                                text_equal(path->label, parts[i].value->text);
        if (i + 1 < count ? whole_text_of(parts[count - 1].value) && text_of(parts[i].value)
                          : is_only_path)
            kinds &= MARKS_ALL & ~MARK_PRIVATE_PATH;
        if (i > 0 && parts[0].value && (kinds_of(parts[0].value) & MARK_ADDRESS))
            kinds &= MARKS_ALL & ~MARK_ADDRESS;
        value_absorb(arena, &from,
                     kinds_of(parts[i].value) & ~kinds ? value_only(arena, parts[i].value, kinds)
                                                       : parts[i].value);
    }
    if (strspn(text->str, HOLES) == text->len && text->len > 0)
        return from.marks || from.literal ? value_copy(arena, &from) : NULL;
    const char *kept = arena_text(arena, text->str, text->len);
    Host host = host_of(kept, FALSE),
         first = host_of(count ? text_of(parts[0].value) : NULL, FALSE);
    if (!g_str_equal(host.name, first.name))
        from.marks = mark_set_only(arena, from.marks, MARKS_ALL & ~MARK_ADDRESS);
    return string_made(reader, kept, &from);
}

static Value *joined_lists(Reader *reader, const Slot *parts, guint count)
{
    Value *list = value_new(&reader->arena, SHAPE_LIST);
    for (guint i = 0; i < count; i++)
        value_put_all(&reader->arena, list, parts[i].value);
    return list;
}

Value *string_join(Reader *reader, const Slot *parts, guint count, const char *separator)
{
    if (count == 1)
        return parts[0].value;
    gboolean is_known = count == 0;
    for (guint i = 0; i < count; i++)
        is_known |= parts[i].value != NULL;
    if (!is_known)
        return NULL;
    if (count && shape_of(parts[0].value) == SHAPE_LIST && !*separator)
        return joined_lists(reader, parts, count);

    g_autoptr(GString) text = g_string_new(NULL);
    size_t limit = MAX_JOINED_BYTES;
    for (guint i = 0; i < count; i++) {
        const char *part = text_or_hole(parts[i].value);
        limit += parts[i].value && parts[i].value->is_literal ? strlen(part) : 0;
        gboolean is_doubled =
            *separator == '/' && (*part == '/' || g_str_has_suffix(text->str, "/"));
        append_part(text, i == 0 || is_doubled ? "" : separator, limit);
        append_part(text, part, limit);
    }
    return joined_value(reader, text, parts, count);
}

/* The length of a `%s` or a `{name}` at `at`, or 0. */
static size_t placeholder_length(const char *at)
{
    if (*at == '%')
        return at[1] && strchr("sdrbq", at[1]) ? 2 : 0;
    size_t name = *at == '{' ? strspn(at + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") : 0;
    return *at == '{' && at[1 + name] == '}' ? name + 2 : 0;
}

static Value *placeholder_value(const char *at, size_t length, const Slot *values, guint count,
                                guint *next)
{
    for (guint i = 0; length > 2 && i < count; i++)
        if (values[i].key ? strlen(values[i].key) == length - 2 &&
                                strncmp(values[i].key, at + 1, length - 2) == 0
                          : (guint)g_ascii_digit_value(at[1]) == i)
            return values[i].value;
    return *next < count ? values[(*next)++].value : NULL;
}

Value *string_format(Reader *reader, Value *format, const Slot *values, guint count)
{
    Arena *arena = &reader->arena;
    Value *all = value_only(arena, format, MARKS_FOLLOWED);
    for (guint i = 0; i < count; i++)
        all = value_mix(arena, all, value_only(arena, values[i].value, MARKS_FOLLOWED));
    if (!text_of(format))
        return value_mix(arena, all, format);

    Table parts = {0};
    guint next = 0;
    const char *start = format->text;
    for (const char *at = start; (at = strpbrk(at, "%{"));) {
        size_t length = placeholder_length(at);
        if (length && at > start)
            table_add(arena, &parts, NULL,
                      value_of_text(arena, arena_text(arena, start, (size_t)(at - start))));
        if (length)
            table_add(arena, &parts, NULL, placeholder_value(at, length, values, count, &next));
        at += MAX(length, 1);
        start = length ? at : start;
    }
    table_add(arena, &parts, NULL, value_of_text(arena, start));
    Value *formatted = value_copy(arena, string_join(reader, parts.slots, parts.count, ""));
    value_absorb(arena, formatted, parts.count == 1 ? format : NULL);
    value_absorb(arena, formatted, all);
    return formatted;
}

Value *string_reversed(Reader *reader, Value *value)
{
    Arena *arena = &reader->arena;
    if (shape_of(value) == SHAPE_LIST && !value->subject) {
        Value *list = value_new(arena, SHAPE_LIST);
        for (guint i = count_of(value); i > 0; i--)
            value_put(arena, list, NULL, value->table->slots[i - 1].value);
        return list;
    }
    if (!whole_text_of(value) || !g_str_is_ascii(value->text))
        return value_mix(arena, value, NULL);
    return string_made(reader, g_strreverse(arena_text(arena, value->text, strlen(value->text))),
                       value);
}

static char *decoded_text(const char *text, const char *codec)
{
    const Decoder *decoder = decoder_named(codec);
    if (!decoder || !g_utf8_validate(text, -1, NULL))
        return NULL;
    g_autoptr(GString) bytes = g_string_new(NULL);
    decoder->decode(bytes, text, strlen(text));
    /* The decoder of base64 goes on to other alignments, after a byte that is also a hole. */
    g_string_truncate(bytes, strcspn(bytes->str, HOLES));
    return g_utf8_validate(bytes->str, -1, NULL) && bytes->len ? g_strchomp(g_strdup(bytes->str))
                                                               : NULL;
}

Value *string_decoded(Reader *reader, Value *value, const char *codec)
{
    Arena *arena = &reader->arena;
    g_autofree char *text = whole_text_of(value) ? decoded_text(value->text, codec) : NULL;
    /* Unpacking what came from elsewhere hides nothing that the author wrote. */
    if (kinds_of(value) & (MARKS_REMOTE | MARKS_PRIVATE))
        return value_mix(arena, value, NULL);
    Value *decoded =
        value_copy(arena, value_mix(arena, value, source_named(reader, MARK_DECODED, codec, NULL)));
    if (text)
        return string_made(reader, arena_text(arena, text, strlen(text)), decoded);
    /* Such as compressed text, which the decoder of base64 has already unpacked. */
    if (!decoder_named(codec) && (kinds_of(value) & MARK_DECODED))
        decoded->text = value->text;
    return decoded;
}

Value *string_encoded(Reader *reader, const Value *value)
{
    Value *encoded = value_only(&reader->arena, value, MARKS_ALL & ~MARK_OTHER_TOKEN);
    for_each_mark(mark, value)
    {
        if (mark->kind != MARK_OTHER_TOKEN)
            continue;
        Mark copy = *mark;
        copy.is_encoded = TRUE;
        encoded = value_copy(&reader->arena, encoded);
        encoded->marks = mark_set_add(&reader->arena, encoded->marks, copy);
    }
    return encoded;
}

Value *characters_of(Reader *reader, Value *codes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    gboolean has_letter = FALSE;
    for (guint i = 0; i < count_of(codes); i++) {
        const char *digits = whole_text_of(codes->table->slots[i].value);
        guint64 code = digits ? g_ascii_strtoull(digits, NULL, 0) : 0;
        if (code < '\t' || code > '~')
            return value_mix(&reader->arena, codes, NULL);
        has_letter |= g_ascii_islower((char)code);
        g_string_append_c(text, (char)code);
    }
    return text->len ? string_made(reader, arena_text(&reader->arena, text->str, text->len),
                                   has_letter
                                       ? source_named(reader, MARK_DECODED, "character codes", NULL)
                                       : NULL)
                     : NULL;
}

Value *settings_part(Reader *reader, Value *value, gboolean is_part)
{
    if (!(kinds_of(value) & MARK_SETTINGS) || (value->shape >= SHAPE_LIST && !is_part))
        return value;
    Value *changed = value_copy(&reader->arena, value);
    changed->marks = mark_set_only(&reader->arena, value->marks, MARKS_ALL & ~MARK_SETTINGS);
    for_each_mark(mark, value)
    {
        Mark copy = *mark;
        copy.is_part = is_part;
        if (mark->kind == MARK_SETTINGS)
            changed->marks = mark_set_add(&reader->arena, changed->marks, copy);
    }
    return changed;
}
