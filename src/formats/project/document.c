#include "formats/project/document.h"

#include "base/text.h"
#include "formats/project/jsonc.h"
#include "formats/project/toml.h"
#include "formats/project/words.h"
#include "formats/yaml_tree.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "@/-_."

DocumentSyntax document_syntax_of(const char *path)
{
    g_autofree char *name = word_program(path);
    const char *ending = strrchr(name, '.');
    if (word_is_in(ending, ".json .jsonc .hook .code-workspace"))
        return DOCUMENT_JSON;
    if (text_equal(ending, ".toml") || text_equal(name, "pipfile"))
        return DOCUMENT_TOML;
    if (word_is_in(ending, ".yaml .yml .roomodes"))
        return DOCUMENT_YAML;
    return word_is_in(ending, ".env .npmrc .yarnrc .conf .ini .cnf") ||
                   g_str_has_prefix(name, ".env.")
               ? DOCUMENT_ASSIGNMENTS
               : DOCUMENT_PROSE;
}

static char *unquote(char *text)
{
    size_t length = strlen(g_strstrip(text));
    if (length < 2 || !strchr("\"'", *text) || text[length - 1] != *text)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

/* A key in PEM goes on to the line that ends it. */
static char *with_keys_on_one_line(const char *text)
{
    char *joined = g_strdup(text), *end;
    for (char *at = joined; (at = strstr(at, "-----BEGIN ")) && (end = strstr(at, "-----END "));
         at = end)
        for (; at < end && strchr(G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/=- \r\n", *at); at++)
            if (*at == '\r' || *at == '\n')
                *at = ' ';
    return joined;
}

/* Programs differ on which of two values counts, so both are kept. So is a line that goes on from
 * the one before. */
static json_t *read_assignments(const char *text)
{
    json_t *values = json_object();
    g_autofree char *joined_lines = with_keys_on_one_line(text);
    g_auto(GStrv) lines = g_strsplit_set(joined_lines, "\r\n", -1);
    for (char **each = lines; *each; each++) {
        char *line = g_strstrip(*each);
        if (!*line || strchr("#;[", *line))
            continue;
        line += g_str_has_prefix(line, "export ") ? strlen("export ") : 0;
        size_t length = strcspn(line, strchr(line, '=') ? "=" : " \t");
        const char *value = line[length] ? unquote(line + length + 1) : "";
        line[length] = '\0';
        const char *name = unquote(line);
        gboolean is_name = !name[strspn(name, NAME_CHARACTERS ":[]")] &&
                           (*value || strlen(name) < 40) && !strstr(name, "://");
        const char *key = is_name ? name : "other lines", *earlier = member_text(values, key);
        g_autofree char *whole = is_name ? g_strdup(value) : g_strconcat(name, " ", value, NULL);
        g_autofree char *joined =
            earlier && !text_equal(earlier, whole) ? g_strconcat(earlier, " ", whole, NULL) : NULL;
        member_set_text(values, key, joined ? joined : whole);
    }
    return values;
}

static gboolean has_only_comments(const char *text)
{
    while (*(text += strspn(text, " \t\r\n")) == '#')
        text += strcspn(text, "\n");
    return !*text;
}

json_t *document_parse(DocumentSyntax syntax, const char *text, GError **error)
{
    if (syntax == DOCUMENT_JSON)
        return jsonc_parse(text, error);
    if (syntax == DOCUMENT_TOML)
        return toml_parse(text, error);
    if (syntax == DOCUMENT_ASSIGNMENTS)
        return read_assignments(text);
    json_t *tree =
        syntax == DOCUMENT_PROSE || has_only_comments(text) ? json_object() : yaml_tree_read(text);
    return tree ? tree
                : fail_null(error, ERROR_INPUT,
                            "it is not a YAML mapping without aliases and repeated keys");
}

/* The object that holds the member, and its name there. */
static json_t *holder_of(const json_t *document, const char **path)
{
    for (const char *dot; !json_object_get(document, *path) && (dot = strchr(*path, '.'));
         *path = dot + 1)
        document = json_object_getn(document, *path, (size_t)(dot - *path));
    return (json_t *)document;
}

json_t *document_at(const json_t *document, const char *path)
{
    const json_t *holder = holder_of(document, &path);
    return member_get(holder, path);
}

json_t *document_take(json_t *document, const char *path)
{
    json_t *holder = holder_of(document, &path);
    json_t *value = json_incref(member_get(holder, path));
    json_object_del(holder, path);
    return value;
}

/* Python takes -, _ and . for the same, in any letter case. A key is told from a mere word. */
static char *line_key(const char *name, size_t length, gboolean is_key)
{
    g_autofree char *lower = g_strdelimit(g_ascii_strdown(name, (gssize)length), "_.", '-');
    return g_strconcat(lower, is_key ? ":" : "", NULL);
}

json_t *name_lines_new(const char *text)
{
    json_t *lines = json_object();
    json_int_t line = 1;
    for (const char *at = text; *at;) {
        size_t length = strspn(at, NAME_CHARACTERS);
        gboolean is_quoted = at > text && strchr("\"'", at[-1]);
        gboolean is_first =
            at == text || at[-1] == '\n' || at[-1] == '[' || (at[-1] == ' ' && at[length] == ':');
        if (length > 0 && (is_quoted || is_first)) {
            const char *own = at[-(at > text)] == '[' && memrchr(at, '.', length)
                                  ? (char *)memrchr(at, '.', length) + 1
                                  : at;
            gboolean is_key = is_first || g_str_has_prefix(at + strcspn(at, "\"\n"), "\":");
            g_autofree char *key = line_key(own, length - (size_t)(own - at), is_key);
            if (!json_object_get(lines, key))
                json_object_set_new_nocheck(lines, key, json_integer(line));
        }
        line += *at == '\n';
        at += MAX(length, 1);
    }
    return lines;
}

guint name_lines_find(const json_t *lines, const char *name)
{
    size_t length = strspn(name, NAME_CHARACTERS);
    g_autofree char *key = line_key(name, length, TRUE), *word = line_key(name, length, FALSE);
    return (guint)member_integer(lines, key, member_integer(lines, word, 1));
}
