#include "formats/html/entity.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_NAME 32
#define LONGEST_BARE_NAME 6
#define REPLACEMENT_CHARACTER 0xFFFD

typedef struct {
    char name[LONGEST_NAME + 1], text[7];
} Entity;

static const Entity entities[] = {
#include "formats/entities.inc"
};

/* HTML reads the numbers 128 to 159 as Windows-1252 does. */
static gunichar from_windows_1252(guchar byte)
{
    static const gunichar2 upper[32] = {
        0x20AC, 0x0020, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x0020, 0x017D, 0x0020, 0x0020, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x0020, 0x017E, 0x0178,
    };
    return byte >= 0x80 && byte < 0xA0 ? upper[byte - 0x80] : byte;
}

/* Each reader gives the end of the reference that it appended, or NULL. */

static const char *read_number(GString *out, const char *at, const char *end)
{
    int base = at < end && g_ascii_tolower(*at) == 'x' ? 16 : 10;
    const char *digits = base == 16 ? ++at : at;
    int value = 0;
    for (int digit; at < end && (digit = g_ascii_xdigit_value(*at)) >= 0 && digit < base; at++)
        value = MIN(value * base + digit, 0x110000);
    if (at == digits)
        return NULL;

    gunichar character = value < 0x100 ? from_windows_1252((guchar)value) : (gunichar)value;
    gboolean is_valid = character && g_unichar_validate(character);
    g_string_append_unichar(out, is_valid ? character : REPLACEMENT_CHARACTER);
    return at < end && *at == ';' ? at + 1 : at;
}

static int compare_entity(const void *name, const void *entity)
{
    return strcmp(name, ((const Entity *)entity)->name);
}

static const char *read_name(GString *out, const char *at, const char *end)
{
    char name[LONGEST_NAME + 1] = {0};
    size_t length = 0;
    for (; at + length < end && length < LONGEST_NAME - 1 && g_ascii_isalnum(at[length]); length++)
        name[length] = at[length];
    if (at + length < end && at[length] == ';')
        name[length++] = ';';

    /* The oldest names need no semicolon, as in "&pound5". */
    for (; length >= 2; length = MIN(length - 1, LONGEST_BARE_NAME)) {
        name[length] = '\0';
        const Entity *entity =
            bsearch(name, entities, G_N_ELEMENTS(entities), sizeof *entities, compare_entity);
        if (entity) {
            g_string_append(out, entity->text);
            return at + length;
        }
    }
    return NULL;
}

void entity_append(GString *out, const char **cursor, const char *end)
{
    const char *at = *cursor + 1;
    const char *after =
        at < end && *at == '#' ? read_number(out, at + 1, end) : read_name(out, at, end);
    if (!after)
        g_string_append_c(out, '&');
    *cursor = after ? after : at;
}
