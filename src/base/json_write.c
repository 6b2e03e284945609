#include "base/json_write.h"

#include "base/text_append.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEW_MEMBERS = 20
};

typedef struct {
    const char *key;
    size_t key_length;
    const json_t *value;
} Member;

static void append_value(GString *out, const json_t *value, JsonStyle style, int depth);

static void append_escape(GString *out, guchar byte)
{
    static const char plain[] = "\"\\\b\t\n\f\r";
    static const char letters[] = "\"\\btnfr";
    const char *found = byte ? strchr(plain, byte) : NULL;
    if (found)
        g_string_append_printf(out, "\\%c", letters[found - plain]);
    else
        g_string_append_printf(out, "\\u%04x", byte);
}

static void append_string(GString *out, const char *text, size_t length)
{
    g_string_append_c(out, '"');
    size_t start = 0;
    for (size_t i = 0; i < length; i++) {
        guchar byte = (guchar)text[i];
        if (byte >= ' ' && byte != '"' && byte != '\\')
            continue;
        g_string_append_len(out, text + start, (gssize)(i - start));
        append_escape(out, byte);
        start = i + 1;
    }
    text_append(out, text + start, length - start);
    g_string_append_c(out, '"');
}

void json_append_text(GString *out, const char *text)
{
    if (!text) {
        g_string_append(out, "null");
        return;
    }
    size_t plain = 0;
    while ((signed char)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\')
        plain++;
    if (!text[plain]) {
        g_string_append_c(out, '"');
        text_append(out, text, plain);
        g_string_append_c(out, '"');
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    append_string(out, valid, strlen(valid));
}

void json_append_integer(GString *out, gint64 value)
{
    char digits[24];
    size_t start = sizeof digits;
    guint64 left = value < 0 ? -(guint64)value : (guint64)value;
    do
        digits[--start] = (char)('0' + left % 10);
    while ((left /= 10) > 0);
    if (value < 0)
        digits[--start] = '-';
    text_append(out, digits + start, sizeof digits - start);
}

/* Scores and shares have one or two decimals, and need no search for their digits. */
static gboolean append_hundredths(GString *out, double value, JsonStyle style)
{
    gint64 hundredths = value >= 0 && value < 1e12 ? llround(value * 100) : -1;
    if (hundredths < 0 || (double)hundredths / 100 != value)
        return FALSE;
    json_append_integer(out, hundredths / 100);
    const char decimals[] = {'.', (char)('0' + hundredths / 10 % 10),
                             (char)('0' + hundredths % 10)};
    if (hundredths % 100 != 0 || style != JSON_STYLE_CANONICAL)
        text_append(out, decimals, hundredths % 10 != 0 ? 3 : 2);
    return TRUE;
}

/* The fewest digits that read back as the positive `value`; gives the place of the point. */
static int shortest_digits(double value, char digits[static G_ASCII_DTOSTR_BUF_SIZE])
{
    /* Fifteen digits of a normal number are exact, so shorter forms end in zeros there. */
    for (int decimals = isnormal(value) ? 14 : 0; decimals <= 16; decimals++) {
        char format[8];
        g_snprintf(format, sizeof format, "%%.%de", decimals);
        g_ascii_formatd(digits, G_ASCII_DTOSTR_BUF_SIZE, format, value);
        if (g_ascii_strtod(digits, NULL) == value)
            break;
    }
    char *end = strchr(digits, 'e');
    int point = (int)g_ascii_strtoll(end + 1, NULL, 10) + 1;
    while (end[-1] == '0' || end[-1] == '.')
        end--;
    *end = '\0';
    if (digits[1] == '.')
        memmove(digits + 1, digits + 2, strlen(digits + 2) + 1);
    return point;
}

/* As JavaScript prints numbers. */
static void append_real(GString *out, double value, JsonStyle style)
{
    if (append_hundredths(out, value, style))
        return;
    if (value < 0)
        g_string_append_c(out, '-');
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "0";
    int point = value == 0 ? 1 : shortest_digits(fabs(value), digits);
    int count = (int)strlen(digits);

    if (point > 21 || point <= -6) {
        g_string_append_printf(out, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1,
                               point - 1);
    } else if (point <= 0) {
        g_string_append_printf(out, "0.%.*s%s", -point, "000000", digits);
    } else if (point < count) {
        g_string_append_len(out, digits, point);
        g_string_append_c(out, '.');
        g_string_append(out, digits + point);
    } else {
        g_string_append(out, digits);
        g_string_append_len(out, "000000000000000000000", point - count);
        if (style != JSON_STYLE_CANONICAL)
            g_string_append(out, ".0");
    }
}

/* UTF-16 order differs from byte order only in putting U+E000 to U+FFFF after the higher planes. */
static int utf16_rank(guchar byte)
{
    return byte == 0xEE || byte == 0xEF ? byte + 0x10 : byte;
}

static int compare_members(const void *left, const void *right)
{
    const Member *a = left;
    const Member *b = right;
    for (size_t i = 0; i < a->key_length && i < b->key_length; i++)
        if (a->key[i] != b->key[i])
            return utf16_rank((guchar)a->key[i]) - utf16_rank((guchar)b->key[i]);
    return (a->key_length > b->key_length) - (a->key_length < b->key_length);
}

static void sort_members(Member *members, size_t count)
{
    if (count > FEW_MEMBERS) {
        qsort(members, count, sizeof *members, compare_members);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        Member moved = members[i];
        size_t place = i;
        for (; place > 0 && compare_members(&members[place - 1], &moved) > 0; place--)
            members[place] = members[place - 1];
        members[place] = moved;
    }
}

static void start_line(GString *out, JsonStyle style, int depth)
{
    if (style != JSON_STYLE_PRETTY)
        return;
    g_string_append_c(out, '\n');
    for (int i = 0; i < depth; i++)
        g_string_append(out, "  ");
}

static void append_object(GString *out, json_t *object, JsonStyle style, int depth)
{
    Member few[FEW_MEMBERS];
    size_t size = json_object_size(object);
    g_autofree Member *many = size > FEW_MEMBERS ? g_new(Member, size) : NULL;
    Member *members = many ? many : few;
    size_t count = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        members[count++] = (Member){json_object_iter_key(at), strlen(json_object_iter_key(at)),
                                    json_object_iter_value(at)};
    if (style == JSON_STYLE_CANONICAL)
        sort_members(members, count);

    g_string_append_c(out, '{');
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            g_string_append_c(out, ',');
        start_line(out, style, depth + 1);
        append_string(out, members[i].key, members[i].key_length);
        text_append(out, ": ", style == JSON_STYLE_PRETTY ? 2 : 1);
        append_value(out, members[i].value, style, depth + 1);
    }
    if (count > 0)
        start_line(out, style, depth);
    g_string_append_c(out, '}');
}

static void append_array(GString *out, const json_t *array, JsonStyle style, int depth)
{
    g_string_append_c(out, '[');
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (i > 0)
            g_string_append_c(out, ',');
        start_line(out, style, depth + 1);
        append_value(out, json_array_get(array, i), style, depth + 1);
    }
    if (json_array_size(array) > 0)
        start_line(out, style, depth);
    g_string_append_c(out, ']');
}

static void append_value(GString *out, const json_t *value, JsonStyle style, int depth)
{
    switch (value ? json_typeof(value) : JSON_NULL) {
    case JSON_OBJECT:
        append_object(out, (json_t *)value, style, depth);
        break;
    case JSON_ARRAY:
        append_array(out, value, style, depth);
        break;
    case JSON_STRING:
        append_string(out, json_string_value(value), json_string_length(value));
        break;
    case JSON_INTEGER:
        json_append_integer(out, json_integer_value(value));
        break;
    case JSON_REAL:
        append_real(out, json_real_value(value), style);
        break;
    case JSON_TRUE:
        g_string_append(out, "true");
        break;
    case JSON_FALSE:
        g_string_append(out, "false");
        break;
    case JSON_NULL:
        g_string_append(out, "null");
        break;
    }
}

void json_append(GString *out, const json_t *value, JsonStyle style)
{
    append_value(out, value, style, 0);
}

char *json_write(const json_t *value, JsonStyle style)
{
    GString *out = g_string_sized_new(256);
    json_append(out, value, style);
    return g_string_free(out, FALSE);
}
