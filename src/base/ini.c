#include "base/ini.h"

#include "base/text.h"

#include <string.h>

#define BLANKS " \t"

typedef struct {
    const char *open, *close;
} Quotes;

typedef struct {
    IniStyle style;
    GPtrArray *sections;
    guint line;
    Field *open_field; /* the one that the next line may continue */
    size_t open_indent;
} Reader;

static void field_free(Field *field)
{
    g_free(field->key);
    g_string_free(field->value, TRUE);
    g_free(field);
}

static void section_free(Section *section)
{
    g_free(section->heading);
    g_free(section->kind);
    g_free(section->name);
    g_ptr_array_unref(section->fields);
    g_free(section);
}

/* Where it lies. */
static char *trim(const Reader *reader, char *text)
{
    if (reader->style == INI_PLAIN) {
        g_autofree char *rest = text_trim(text);
        return memcpy(text, rest, strlen(rest) + 1);
    }
    while (g_ascii_isspace(*text))
        text++;
    return g_strchomp(text);
}

/* `heading` may be NULL. */
static void add_section(Reader *reader, const char *heading)
{
    g_autofree char *text = g_strdup(heading ? heading : "");
    size_t kind_length = strcspn(text, BLANKS ".:");
    char *rest = text + kind_length + (text[kind_length] ? 1 : 0);
    Section *section = g_new(Section, 1);
    section->heading = g_strdup(heading);
    section->kind = g_ascii_strdown(text, (gssize)kind_length);
    section->name = g_strdup(trim(reader, rest));
    section->line = reader->line;
    section->fields = g_ptr_array_new_with_free_func((GDestroyNotify)field_free);
    g_ptr_array_add(reader->sections, section);
}

static gboolean is_blank_or_comment(const char *text)
{
    return strchr("#;", text[strspn(text, BLANKS)]) != NULL;
}

/* The first `closer` that only a comment follows, or NULL. */
static const char *find_closer(const char *text, const char *closer)
{
    const char *at = strstr(text, closer);
    while (at && !is_blank_or_comment(at + strlen(closer)))
        at = strstr(at + 1, closer);
    return at;
}

static gboolean read_heading(Reader *reader, char *inside, GError **error)
{
    const char *end = find_closer(inside, "]");
    if (!end)
        return fail(error, ERROR_INPUT, "a heading ends with ]");
    inside[end - inside] = '\0';
    add_section(reader, trim(reader, inside));
    return TRUE;
}

static gboolean read_field(Reader *reader, char *line, GError **error)
{
    size_t length = strcspn(line, reader->style == INI_PLAIN ? "=:" : "=");
    if (length == 0 || !line[length])
        return fail(error, ERROR_INPUT, "expected [section] or name = value");
    line[length] = '\0';
    const char *key = trim(reader, line), *value = trim(reader, line + length + 1);
    Field *field = reader->open_field = g_new(Field, 1);
    *field = (Field){g_ascii_strdown(key, -1), g_string_new(value), reader->line};
    if (reader->sections->len == 0)
        add_section(reader, NULL);
    const Section *section = reader->sections->pdata[reader->sections->len - 1];
    g_ptr_array_add(section->fields, field);
    return TRUE;
}

static gboolean read_line(Reader *reader, char *line, GError **error)
{
    size_t indent = strspn(line, BLANKS);
    line = trim(reader, line);
    if (reader->style == INI_PATTERNS && *line && reader->open_field &&
        indent > reader->open_indent) {
        GString *value = reader->open_field->value;
        g_string_append(g_string_append(value, value->len ? "\n" : ""), line);
        return TRUE;
    }
    reader->open_field = NULL;
    reader->open_indent = indent;
    if (is_blank_or_comment(line))
        return TRUE;
    return *line == '[' ? read_heading(reader, line + 1, error) : read_field(reader, line, error);
}

GPtrArray *ini_parse(const char *text, IniStyle style, guint *line, GError **error)
{
    g_autoptr(GPtrArray) sections = g_ptr_array_new_with_free_func((GDestroyNotify)section_free);
    Reader reader = {style, sections};
    g_autofree char *copy = g_strdup(text);
    for (char *start = copy, *next; *start; start = next) {
        char *end = next = start + strcspn(start, "\r\n");
        next += *next == '\r';
        next += *next == '\n';
        *end = '\0';
        *line = ++reader.line;
        if (!read_line(&reader, start, error))
            return NULL;
    }
    return g_steal_pointer(&sections);
}

const char *section_text(const Section *section, const char *key)
{
    for (guint i = section->fields->len; i > 0; i--) {
        const Field *field = section->fields->pdata[i - 1];
        if (g_str_equal(field->key, key))
            return field->value->len ? field->value->str : NULL;
    }
    return NULL;
}

/* Those that `value` opens with, or NULL. */
static const Quotes *opening_quotes(const char *value)
{
    static const Quotes all[] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (g_str_has_prefix(value, all[i].open))
            return &all[i];
    return NULL;
}

char *ini_unquote(const char *value)
{
    const Quotes *quotes = opening_quotes(value);
    const char *inside = value + (quotes ? strlen(quotes->open) : 0);
    if (!quotes || !g_str_has_suffix(inside, quotes->close))
        return g_strdup(value);
    return g_strstrip(g_strndup(inside, strlen(inside) - strlen(quotes->close)));
}

/* A value may itself begin with the mark, as "#1 in Europe" does. */
static gboolean begins_comment(const char *value, const char *at)
{
    return (*at == '#' || *at == ';') && g_ascii_isspace(at == value ? at[1] : at[-1]);
}

char *ini_bare(const char *value)
{
    const Quotes *quotes = opening_quotes(value);
    const char *inside = value + (quotes ? strlen(quotes->open) : 0);
    const char *end = quotes ? find_closer(inside, quotes->close) : NULL;
    if (end)
        return g_strstrip(g_strndup(inside, (gsize)(end - inside)));
    for (end = value; *end && !begins_comment(value, end);)
        end++;
    g_autofree char *before_comment = g_strndup(value, (gsize)(end - value));
    return text_trim(before_comment);
}
