#include "view/template.h"

#include "base/resource.h"
#include "base/text.h"
#include "view/template_filters.h"

#include <string.h>

#define OPEN "{{"
#define CLOSE "}}"

enum {
    MAX_NAME_BYTES = 80,
    MAX_DEPTH = 64, /* of sections and templates within each other */
};

typedef struct Scope {
    const json_t *value;
    const struct Scope *outer;
    int depth;
} Scope;

typedef struct {
    GString *out;
    const TemplateClock *clock;
} Output;

typedef struct {
    const char *start;
    const char *end;
    char sigil; /* one of # ^ / > !, or 0 for a value */
    char name[MAX_NAME_BYTES];
} Tag;

static gboolean render(const Output *output, const char *text, const char *end, const Scope *scope,
                       GError **error);

static gboolean next_tag(const char *text, const char *end, Tag *tag)
{
    tag->start = memmem(text, (size_t)(end - text), OPEN, strlen(OPEN));
    const char *close =
        tag->start ? memmem(tag->start, (size_t)(end - tag->start), CLOSE, strlen(CLOSE)) : NULL;
    if (!close)
        return FALSE;
    const char *name = tag->start + strlen(OPEN);
    tag->sigil = strchr("#^/>!", *name) ? *name++ : '\0';
    g_strlcpy(tag->name, name, MIN((size_t)(close - name) + 1, sizeof tag->name));
    g_strstrip(tag->name);
    tag->end = close + strlen(CLOSE);
    return TRUE;
}

static gboolean find_section_end(const Tag *opening, const char *end, Tag *closing)
{
    int depth = 1;
    for (const char *at = opening->end; next_tag(at, end, closing); at = closing->end) {
        depth += (closing->sigil == '#' || closing->sigil == '^') - (closing->sigil == '/');
        if (depth == 0)
            return text_equal(closing->name, opening->name);
    }
    return FALSE;
}

static const json_t *look_up(const Scope *scope, const char *name)
{
    if (text_equal(name, "."))
        return scope->value;
    const json_t *value = NULL;
    char path[MAX_NAME_BYTES];
    g_strlcpy(path, name, sizeof path);
    char *rest = path;
    const char *first = strsep(&rest, ".");
    for (; scope && !value; scope = scope->outer)
        value = json_object_get(scope->value, first);
    while (rest)
        value = json_object_get(value, strsep(&rest, "."));
    return value;
}

static gboolean counts_as_value(const json_t *value)
{
    if (json_is_array(value))
        return json_array_size(value) > 0;
    if (json_is_string(value))
        return json_string_length(value) > 0;
    return value && !json_is_null(value) && !json_is_false(value);
}

static void append_escaped(GString *out, const char *text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            g_string_append(out, entities[found - special]);
        else if (g_ascii_iscntrl(*text) && !strchr("\t\n\r", *text))
            g_string_append(out, "\xEF\xBF\xBD");
        else
            g_string_append_c(out, *text);
    }
}

static gboolean render_value(const Output *output, Tag *tag, const Scope *scope, GError **error)
{
    char *filter = tag->name;
    const char *name = strsep(&filter, "|");
    g_autofree char *text =
        template_filter(filter ? filter : "", look_up(scope, name), output->clock);
    if (!text)
        return fail(error, ERROR_UNAVAILABLE, "a template uses the unknown filter '%s'", filter);
    append_escaped(output->out, text);
    return TRUE;
}

static gboolean render_section(const Output *output, const Tag *opening, const Tag *closing,
                               const Scope *scope, GError **error)
{
    const json_t *value = look_up(scope, opening->name);
    if (counts_as_value(value) == (opening->sigil == '^'))
        return TRUE;
    if (opening->sigil == '^')
        return render(output, opening->end, closing->start, scope, error);

    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i < count; i++) {
        Scope inner = {json_is_array(value) ? json_array_get(value, i) : value, scope,
                       scope->depth + 1};
        if (!render(output, opening->end, closing->start, &inner, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean render_file(const Output *output, const char *name, const Scope *scope,
                            GError **error)
{
    g_autofree char *path = g_strdup_printf("templates/%s.html", name ? name : "");
    size_t length;
    const char *text = resource_get(path, &length);
    if (!text)
        return fail(error, ERROR_UNAVAILABLE, "there is no template %s", path);
    Scope deeper = {scope->value, scope->outer, scope->depth + 1};
    return render(output, text, text + length, &deeper, error);
}

static gboolean render(const Output *output, const char *text, const char *end, const Scope *scope,
                       GError **error)
{
    if (scope->depth > MAX_DEPTH)
        return fail(error, ERROR_UNAVAILABLE, "templates are nested too deeply");
    gboolean rendered = TRUE;
    for (Tag tag; rendered && next_tag(text, end, &tag);) {
        g_string_append_len(output->out, text, tag.start - text);
        text = tag.end;
        Tag closing;
        if (tag.sigil == '\0') {
            rendered = render_value(output, &tag, scope, error);
        } else if (tag.sigil == '>') {
            const char *name =
                *tag.name == '*' ? json_string_value(look_up(scope, tag.name + 1)) : tag.name;
            rendered = render_file(output, name, scope, error);
        } else if (tag.sigil != '!') {
            if (tag.sigil == '/' || !find_section_end(&tag, end, &closing))
                return fail(error, ERROR_UNAVAILABLE,
                            "a template's section '%s' is not closed in order", tag.name);
            rendered = render_section(output, &tag, &closing, scope, error);
            text = closing.end;
        }
    }
    g_string_append_len(output->out, text, end - text);
    return rendered;
}

gboolean template_render(GString *out, const char *name, const json_t *context,
                         const TemplateClock *clock, GError **error)
{
    return render_file(&(Output){out, clock}, name, &(Scope){context}, error);
}

gboolean template_render_text(GString *out, const char *text, const json_t *context,
                              const TemplateClock *clock, GError **error)
{
    return render(&(Output){out, clock}, text, text + strlen(text), &(Scope){context}, error);
}
