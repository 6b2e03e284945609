#include "scan/sections.h"

#include "base/text.h"

#include <string.h>

#define MAX_PATTERN_BYTES (64 * 1024)

GPtrArray *sections_parse(const char *text, const char *origin, GError **error)
{
    guint line;
    g_autoptr(GPtrArray) sections = ini_parse(text, INI_PATTERNS, &line, error);
    if (!sections) {
        g_prefix_error(error, "%s:%u: ", origin, line);
        return NULL;
    }
    const Section *first = sections->len > 0 ? sections->pdata[0] : NULL;
    if (first && !first->heading)
        return fail_null(error, ERROR_INPUT, "%s:%u: expected a heading in square brackets", origin,
                         first->line);
    return g_steal_pointer(&sections);
}

static gboolean read_targets(const Field *field, const char *origin, Place *targets, GError **error)
{
    static const char *const names[] = {"prose", "comment", "code", "script", "tool"};
    static const Place places[] = {PLACE_PROSE | PLACE_COMMENT, PLACE_COMMENT,
                                   PLACE_BLOCK | PLACE_SCRIPT, PLACE_SCRIPT, PLACE_TOOL};
    *targets = 0;
    g_auto(GStrv) words = g_strsplit_set(field->value->str, " ,\t\n", -1);
    for (char **word = words; *word; word++) {
        int position = text_position(*word, names, G_N_ELEMENTS(names));
        if (position >= 0)
            *targets |= places[position];
        else if (**word)
            return fail(error, ERROR_INPUT,
                        "%s:%u: '%s' is not a target; use prose, comment, code, script or tool",
                        origin, field->line, *word);
    }
    return TRUE;
}

gboolean targets_read(const Section *section, const char *origin, Place *targets, GError **error)
{
    *targets = PLACES_IN_SKILLS;
    for (guint i = 0; i < section->fields->len; i++) {
        const Field *field = section->fields->pdata[i];
        if (g_str_equal(field->key, "targets") && !read_targets(field, origin, targets, error))
            return FALSE;
    }
    return TRUE;
}

GHashTable *terms_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

gboolean terms_define(GHashTable *terms, const Section *section, const char *origin, GError **error)
{
    for (guint i = 0; i < section->fields->len; i++) {
        const Field *field = section->fields->pdata[i];
        g_autofree char *expanded = terms_expand(terms, field, origin, error);
        if (!expanded)
            return FALSE;
        g_hash_table_insert(terms, g_strdup(field->key), g_strconcat("(?:", expanded, ")", NULL));
    }
    return TRUE;
}

/* Gives the position after `{{name}}`, or NULL when there is no such term. */
static const char *append_term(GString *out, GHashTable *terms, const char *at)
{
    const char *end = strstr(at, "}}");
    g_autofree char *name = end ? g_ascii_strdown(at + 2, end - at - 2) : NULL;
    const char *term = name ? g_hash_table_lookup(terms, name) : NULL;
    if (!term)
        return NULL;
    g_string_append(out, term);
    return end + 2;
}

typedef struct {
    gboolean in_class;
    guint lookbehind_depth; /* PCRE2 needs a lookbehind's length to be fixed */
} Position;

static void step_over(Position *position, const char *at)
{
    gboolean opens_lookbehind = strncmp(at, "(?<", 3) == 0 && (at[3] == '=' || at[3] == '!');
    if (position->in_class || *at == '[')
        position->in_class = *at != ']';
    else if (opens_lookbehind || (*at == '(' && position->lookbehind_depth))
        position->lookbehind_depth++;
    else if (*at == ')' && position->lookbehind_depth)
        position->lookbehind_depth--;
}

char *terms_expand(GHashTable *terms, const Field *field, const char *origin, GError **error)
{
    g_autoptr(GString) out = g_string_sized_new(2 * field->value->len);
    Position position = {0};
    for (const char *at = field->value->str; *at;) {
        if (out->len > MAX_PATTERN_BYTES)
            return fail_null(error, ERROR_INPUT, "%s:%u: the pattern is too long", origin,
                             field->line);
        size_t plain = strcspn(at, "\n\\ {[]()");
        if (plain > 0) {
            g_string_append_len(out, at, (gssize)plain);
            at += plain;
        } else if (*at == '\n') {
            at++;
        } else if (*at == '\\' && at[1]) {
            g_string_append_len(out, at, 2);
            at += 2;
        } else if (*at == ' ' && !position.in_class && !position.lookbehind_depth) {
            gboolean is_optional = at[1] == '?' || at[1] == '*';
            g_string_append(out, is_optional ? "[ \\t]*" : "[ \\t]+");
            at += is_optional || at[1] == '+' ? 2 : 1;
        } else if (!position.in_class && at[0] == '{' && at[1] == '{') {
            const char *after = append_term(out, terms, at);
            if (!after)
                return fail_null(error, ERROR_INPUT, "%s:%u: no term is defined as %.*s}}", origin,
                                 field->line, (int)strcspn(at, "}"), at);
            at = after;
        } else {
            step_over(&position, at);
            g_string_append_c(out, *at++);
        }
    }
    return g_string_free(g_steal_pointer(&out), FALSE);
}
