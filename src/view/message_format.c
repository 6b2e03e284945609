#include "view/message_format.h"

#include <string.h>

struct MessageFormat {
    size_t part_count;
    GString *words[MAX_MESSAGE_PARTS + 1]; /* before, between and after the parts */
    gboolean is_number[MAX_MESSAGE_PARTS];
};

void message_format_free(MessageFormat *format)
{
    for (size_t i = 0; format && i <= format->part_count; i++)
        g_string_free(format->words[i], TRUE);
    g_free(format);
}

/* The letter that ends the conversion at `at`, or NULL when there is none. */
static const char *conversion_letter(const char *at)
{
    const char *letter = *at == '%' ? at + 1 + strspn(at + 1, "+.*0123456789lz") : NULL;
    return letter && *letter && strchr("sdiufg", *letter) ? letter : NULL;
}

MessageFormat *message_format_parse(const char *format)
{
    g_autoptr(MessageFormat) parsed = g_new0(MessageFormat, 1);
    parsed->words[0] = g_string_new(NULL);
    for (const char *at = format; *at; at++) {
        const char *letter = conversion_letter(at);
        if (!letter) {
            at += g_str_has_prefix(at, "%%");
            g_string_append_c(parsed->words[parsed->part_count], *at);
            continue;
        }
        if (parsed->part_count == MAX_MESSAGE_PARTS)
            return NULL;
        parsed->is_number[parsed->part_count++] = *letter != 's';
        parsed->words[parsed->part_count] = g_string_new(NULL);
        at = letter;
    }
    return parsed->part_count > 0 ? g_steal_pointer(&parsed) : NULL;
}

size_t message_format_weight(const MessageFormat *format)
{
    size_t weight = 0;
    for (size_t i = 0; i <= format->part_count; i++)
        weight += format->words[i]->len;
    return weight;
}

gboolean message_format_match(const MessageFormat *format, const char *text, size_t length,
                              MessageParts *parts)
{
    const GString *first = format->words[0];
    const GString *last = format->words[format->part_count];
    if (length < first->len + last->len || memcmp(text, first->str, first->len) != 0 ||
        memcmp(text + length - last->len, last->str, last->len) != 0)
        return FALSE;

    const char *at = text + first->len;
    const char *end = text + length - last->len;
    parts->count = format->part_count;
    for (size_t i = 0; i < format->part_count; i++) {
        const GString *next = format->words[i + 1];
        const char *stop =
            next == last ? end : memmem(at, (size_t)(end - at), next->str, next->len);
        if (!stop ||
            (format->is_number[i] && (stop == at || at + strspn(at, "+-,.0123456789") < stop)))
            return FALSE;
        parts->items[i].start = at;
        parts->items[i].length = (size_t)(stop - at);
        at = stop + next->len;
    }
    return TRUE;
}
