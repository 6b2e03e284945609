#include "base/json_read.h"

#include <string.h>

enum {
    MAX_DEPTH = 2048, /* as Jansson's */
    EXACT_DIGITS = 15,
};

/* Each reader takes the compact, common form of its value and gives NULL for any other, whereupon
 * Jansson reads the whole text. Only Jansson decides that a text is not JSON. */
static json_t *read_value(const char **at, int depth);

static const char *end_of_plain_ascii(const char *text)
{
    while ((signed char)*text >= ' ' && *text != '"' && *text != '\\')
        text++;
    return text;
}

static json_t *read_string(const char **at)
{
    const char *start = *at + 1;
    const char *end = end_of_plain_ascii(start);
    gboolean is_plain = *end == '"';
    gboolean has_escapes = FALSE;
    for (; *end != '"'; end++) {
        has_escapes |= *end == '\\';
        end += *end == '\\';
        if ((guchar)*end < ' ')
            return NULL;
    }
    *at = end + 1;
    size_t length = (size_t)(end - start);
    if (has_escapes)
        return json_loadb(start - 1, length + 2, JSON_DECODE_ANY, NULL);
    return is_plain ? json_stringn_nocheck(start, length) : json_stringn(start, length);
}

static json_t *read_number(const char **at)
{
    const char *start = *at;
    const char *first = start + (*start == '-');
    const char *end = first;
    const char *point = NULL;
    gint64 digits = 0;
    gint64 scale = 1;
    for (; end - first < EXACT_DIGITS; end++) {
        if (*end == '.' && !point) {
            point = end;
        } else if (g_ascii_isdigit(*end)) {
            digits = digits * 10 + (*end - '0');
            scale *= point ? 10 : 1;
        } else {
            break;
        }
    }
    gboolean ends_here = *end == ',' || *end == '}' || *end == ']';
    if (!ends_here || !g_ascii_isdigit(*first) || (*first == '0' && g_ascii_isdigit(first[1])) ||
        (point && scale == 1)) {
        *at += strspn(start, "+-.0123456789Ee");
        return json_loadb(start, (size_t)(*at - start), JSON_DECODE_ANY, NULL);
    }
    *at = end;
    int sign = *start == '-' ? -1 : 1;
    /* Both are exact, so their quotient is the nearest double. */
    return point ? json_real(sign * ((double)digits / (double)scale)) : json_integer(sign * digits);
}

static json_t *read_word(const char **at, const char *word, json_t *value)
{
    if (strncmp(*at, word, strlen(word)) != 0)
        return NULL;
    *at += strlen(word);
    return value;
}

static gboolean skip(const char **at, char wanted)
{
    gboolean found = **at == wanted;
    *at += found;
    return found;
}

static json_t *read_array(const char **at, int depth)
{
    g_autoptr(json_t) array = json_array();
    if (skip(at, ']'))
        return g_steal_pointer(&array);
    do {
        if (json_array_append_new(array, read_value(at, depth)) != 0)
            return NULL;
    } while (skip(at, ','));
    return skip(at, ']') ? g_steal_pointer(&array) : NULL;
}

static gboolean read_member(json_t *object, const char **at, int depth)
{
    if (!skip(at, '"'))
        return FALSE;
    const char *key = *at;
    *at = end_of_plain_ascii(key);
    size_t length = (size_t)(*at - key);
    return skip(at, '"') && skip(at, ':') &&
           json_object_setn_new_nocheck(object, key, length, read_value(at, depth)) == 0;
}

static json_t *read_object(const char **at, int depth)
{
    g_autoptr(json_t) object = json_object();
    if (skip(at, '}'))
        return g_steal_pointer(&object);
    do {
        if (!read_member(object, at, depth))
            return NULL;
    } while (skip(at, ','));
    return skip(at, '}') ? g_steal_pointer(&object) : NULL;
}

static json_t *read_value(const char **at, int depth)
{
    if (depth >= MAX_DEPTH)
        return NULL;
    if (skip(at, '{'))
        return read_object(at, depth + 1);
    if (skip(at, '['))
        return read_array(at, depth + 1);
    switch (**at) {
    case '"':
        return read_string(at);
    case 't':
        return read_word(at, "true", json_true());
    case 'f':
        return read_word(at, "false", json_false());
    case 'n':
        return read_word(at, "null", json_null());
    default:
        return read_number(at);
    }
}

json_t *json_read_stored(const char *text)
{
    const char *at = text;
    g_autoptr(json_t) value = read_value(&at, 0);
    return value && !*at ? g_steal_pointer(&value) : json_loads(text, JSON_DECODE_ANY, NULL);
}
