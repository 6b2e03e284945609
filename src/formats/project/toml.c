#include "formats/project/toml.h"

#include <string.h>

#define BARE_KEY G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"

enum {
    MAX_DEPTH = 32
};

/* Each reader moves `*at` past what it read, or gives NULL or FALSE with `*at` near the fault. */
static json_t *read_value(const char **at, int depth);

static gboolean take(const char **at, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(*at, word, length) != 0)
        return FALSE;
    *at += length;
    return TRUE;
}

static void skip_blanks(const char **at)
{
    *at += strspn(*at, " \t");
}

static void skip_lines(const char **at)
{
    for (*at += strspn(*at, " \t\r\n"); **at == '#'; *at += strspn(*at, " \t\r\n"))
        *at += strcspn(*at, "\n");
}

static gboolean read_escape(const char **at, GString *out)
{
    static const char letters[] = "btnfre\"\\", meanings[] = "\b\t\n\f\r\033\"\\";
    if (g_ascii_isspace(**at)) {
        *at += strspn(*at, " \t\r\n");
        return TRUE;
    }
    const char *letter = **at ? strchr(letters, **at) : NULL;
    if (letter) {
        g_string_append_c(out, meanings[letter - letters]);
        ++*at;
        return TRUE;
    }
    int digits = take(at, "x") ? 2 : take(at, "u") ? 4 : take(at, "U") ? 8 : 0;
    gunichar character = 0;
    for (; digits > 0 && g_ascii_isxdigit(**at); digits--)
        character = character * 16 + (gunichar)g_ascii_xdigit_value(*(*at)++);
    if (digits > 0 || character == 0 || !g_unichar_validate(character))
        return FALSE;
    g_string_append_unichar(out, character);
    return TRUE;
}

static char *read_string(const char **at)
{
    const char quote = **at, triple[] = {quote, quote, quote, '\0'};
    gboolean is_long = take(at, triple);
    if (!is_long)
        ++*at;
    else if (!take(at, "\n"))
        take(at, "\r\n");
    g_autoptr(GString) out = g_string_new(NULL);
    while (**at && (is_long || **at != '\n')) {
        if (is_long ? strspn(*at, triple) == 3 && take(at, triple) : take(at, triple + 2))
            return g_strdup(out->str);
        if (quote != '"' || !take(at, "\\"))
            g_string_append_c(out, *(*at)++);
        else if (!read_escape(at, out))
            return NULL;
    }
    return NULL;
}

static char *read_name(const char **at)
{
    if (**at == '"' || **at == '\'')
        return read_string(at);
    size_t length = strspn(*at, BARE_KEY);
    *at += length;
    return length ? g_strndup(*at - length, length) : NULL;
}

/* Made if missing. A list of tables stands for its last. */
static json_t *table_within(json_t *table, const char *name)
{
    json_t *inner = json_object_get(table, name);
    if (!inner)
        member_set(table, name, inner = json_object());
    if (json_is_array(inner))
        inner = json_array_get(inner, json_array_size(inner) - 1);
    return json_is_object(inner) ? inner : NULL;
}

/* The last name of a dotted key, with `*table` moved to the table that holds it. */
static char *read_key(const char **at, json_t **table)
{
    for (int depth = 0; *table && depth < MAX_DEPTH; depth++) {
        skip_blanks(at);
        g_autofree char *name = read_name(at);
        skip_blanks(at);
        if (!name || !take(at, "."))
            return g_steal_pointer(&name);
        *table = table_within(*table, name);
    }
    return NULL;
}

static gboolean read_pair(const char **at, json_t *table, int depth)
{
    g_autofree char *name = read_key(at, &table);
    if (!name || json_object_get(table, name) || !take(at, "="))
        return FALSE;
    skip_blanks(at);
    json_t *value = read_value(at, depth);
    return value && json_object_set_new(table, name, value) == 0;
}

static json_t *read_members(const char **at, gboolean is_list, int depth)
{
    g_autoptr(json_t) members = is_list ? json_array() : json_object();
    const char *close = is_list ? "]" : "}";
    for (skip_lines(at); !take(at, close); skip_lines(at)) {
        if (is_list ? json_array_append_new(members, read_value(at, depth)) != 0
                    : !read_pair(at, members, depth))
            return NULL;
        skip_lines(at);
        if (!take(at, ",") && **at != *close)
            return NULL;
    }
    return g_steal_pointer(&members);
}

static json_t *read_value(const char **at, int depth)
{
    if (depth > MAX_DEPTH)
        return NULL;
    if (**at == '[' || **at == '{')
        return read_members(at, *(*at)++ == '[', depth + 1);
    if (**at == '"' || **at == '\'') {
        g_autofree char *text = read_string(at);
        return text ? json_text(text) : NULL;
    }
    size_t length = strspn(*at, BARE_KEY "+.: ");
    g_autofree char *bare = g_strndup(*at, length);
    *at += length;
    return length ? json_text(g_strchomp(bare)) : NULL;
}

static json_t *read_heading(const char **at, json_t *table)
{
    gboolean is_list = take(at, "[");
    g_autofree char *name = read_key(at, &table);
    if (!name || !take(at, is_list ? "]]" : "]"))
        return NULL;
    if (is_list && !json_object_get(table, name))
        member_set(table, name, json_array());
    if (is_list && json_array_append_new(json_object_get(table, name), json_object()) != 0)
        return NULL;
    return table_within(table, name);
}

json_t *toml_parse(const char *text, GError **error)
{
    g_autoptr(json_t) root = json_object();
    json_t *table = root;
    const char *at = text;
    for (skip_lines(&at); *at; skip_lines(&at)) {
        gboolean is_read =
            take(&at, "[") ? (table = read_heading(&at, root)) != NULL : read_pair(&at, table, 0);
        skip_blanks(&at);
        if (is_read && (!*at || strchr("#\r\n", *at)))
            continue;
        guint line = 1;
        for (const char *c = text; c < at; c++)
            line += *c == '\n';
        return fail_null(error, ERROR_INPUT, "line %u: not valid TOML", line);
    }
    return g_steal_pointer(&root);
}
