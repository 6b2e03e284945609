#include "view/template_parse.h"

#include "base/text.h"
#include "view/catalogue.h"

#include <string.h>

enum {
    MARK_LENGTH = 2 /* of each of {{ }} [[ ]] */
};

/* A message is known by its words, however its lines are wrapped. */
static char *with_single_spaces(const char *text, const char *end)
{
    GString *out = g_string_new(NULL);
    for (; text < end; text++)
        if (!g_ascii_isspace(*text))
            g_string_append_c(out, *text);
        else if (out->len > 0 && out->str[out->len - 1] != ' ')
            g_string_append_c(out, ' ');
    return g_strchomp(g_string_free(out, FALSE));
}

static char *translate_marked(const char *text, Locale locale)
{
    GString *out = g_string_new(NULL);
    for (const char *open, *close; (open = strstr(text, "[[")) && (close = strstr(open, "]]"));
         text = close + MARK_LENGTH) {
        g_autofree char *english = with_single_spaces(open + MARK_LENGTH, close);
        const char *translation = catalogue_find(locale, english);
        g_string_append_len(out, text, open - text);
        g_string_append(out, translation ? translation : english);
    }
    return g_string_free(g_string_append(out, text), FALSE);
}

static void clear_step(void *step)
{
    g_free(((Step *)step)->text);
    g_strfreev(((Step *)step)->path);
}

static void add_step(GArray *steps, Step step)
{
    g_array_append_val(steps, step);
}

static void add_text(GArray *steps, const char *text, size_t length)
{
    if (length > 0)
        add_step(steps, (Step){STEP_TEXT, g_strndup(text, length), length});
}

static GStrv path_of(const char *name)
{
    return g_strsplit(text_equal(name, ".") ? "" : name, ".", -1);
}

static gboolean add_value(GArray *steps, char *tag, GError **error)
{
    const char *name = strsep(&tag, "|");
    const char *filter_name = tag ? strsep(&tag, ":") : "";
    TemplateFilter filter = template_filter_named(filter_name);
    if (!filter)
        return fail(error, ERROR_UNAVAILABLE, "a template uses the unknown filter '%s'",
                    filter_name);
    add_step(steps, (Step){STEP_VALUE, g_strdup(tag), .path = path_of(name), .filter = filter,
                           .wants_message = text_equal(filter_name, "t")});
    return TRUE;
}

static gboolean parse_until(GArray *steps, const char **text, const char *section, GError **error);

static gboolean add_section(GArray *steps, StepKind kind, const char *name, const char **text,
                            GError **error)
{
    guint place = steps->len;
    add_step(steps, (Step){kind, .path = path_of(name)});
    if (!parse_until(steps, text, name, error))
        return FALSE;
    g_array_index(steps, Step, place).inner_count = steps->len - place - 1;
    return TRUE;
}

static gboolean add_tag(GArray *steps, char *tag, const char **text, GError **error)
{
    switch (*tag) {
    case '!':
        return TRUE;
    case '#':
        return add_section(steps, STEP_SECTION, tag + 1, text, error);
    case '^':
        return add_section(steps, STEP_INVERTED_SECTION, tag + 1, text, error);
    case '>':
        add_step(steps, tag[1] == '*' ? (Step){STEP_TEMPLATE_BY_VALUE, .path = path_of(tag + 2)}
                                      : (Step){STEP_TEMPLATE, g_strdup(tag + 1)});
        return TRUE;
    default:
        return add_value(steps, tag, error);
    }
}

static gboolean fail_unclosed(const char *section, GError **error)
{
    return fail(error, ERROR_UNAVAILABLE, "a template's section '%s' is not closed in order",
                section);
}

/* Reads to the end of `section`, or of the text for NULL. */
static gboolean parse_until(GArray *steps, const char **text, const char *section, GError **error)
{
    for (const char *open, *close; (open = strstr(*text, "{{")) && (close = strstr(open, "}}"));) {
        add_text(steps, *text, (size_t)(open - *text));
        *text = close + MARK_LENGTH;
        g_autofree char *tag = with_single_spaces(open + MARK_LENGTH, close);
        if (*tag == '/')
            return text_equal(tag + 1, section) ||
                   fail_unclosed(section ? section : tag + 1, error);
        if (!add_tag(steps, tag, text, error))
            return FALSE;
    }
    add_text(steps, *text, strlen(*text));
    return !section || fail_unclosed(section, error);
}

GArray *template_parse(const char *text, Locale locale, GError **error)
{
    g_autofree char *translated = translate_marked(text, locale);
    const char *rest = translated;
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_set_clear_func(steps, clear_step);
    return parse_until(steps, &rest, NULL, error) ? g_steal_pointer(&steps) : NULL;
}
