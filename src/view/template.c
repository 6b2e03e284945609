#include "view/template.h"

#include "base/message.h"
#include "base/resource.h"
#include "base/text_append.h"
#include "view/template_parse.h"

#include <string.h>

enum {
    MAX_DEPTH = 64, /* of sections and templates within each other */
};

typedef struct {
    GArray *steps;
    GError *mistake; /* in place of steps */
} Template;

typedef struct Scope {
    const json_t *value;
    const struct Scope *outer;
    int depth;
} Scope;

typedef struct {
    GString *out;
    const TemplateClock *clock;
} Output;

static GHashTable *parse_templates(Locale locale)
{
    GHashTable *templates = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) files = resource_list("templates");
    for (char **file = files; *file; file++) {
        g_autofree char *path = g_strconcat("templates/", *file, NULL);
        const char *text = resource_get(path, NULL);
        if (!text)
            continue;
        Template *template = g_new0(Template, 1);
        template->steps = template_parse(text, locale, &template->mistake);
        g_hash_table_insert(templates, g_strndup(*file, strcspn(*file, ".")), template);
    }
    return templates;
}

/* Parsed on first use, and constant from then on. */
static const Template *template_named(const char *name, Locale locale)
{
    static GHashTable *templates[LOCALE_COUNT];
    if (g_once_init_enter(&templates[locale]))
        g_once_init_leave(&templates[locale], parse_templates(locale));
    return g_hash_table_lookup(templates[locale], name);
}

/* The object that has the last name of a path which is not empty, and that name. */
static const json_t *find_holder(const Scope *scope, char *const *path, const char **name)
{
    while (scope->outer && !json_object_get(scope->value, *path))
        scope = scope->outer;
    const json_t *holder = scope->value;
    for (; path[1]; path++)
        holder = json_object_get(holder, *path);
    *name = *path;
    return holder;
}

static const json_t *look_up(const Scope *scope, char *const *path)
{
    if (!*path)
        return scope->value;
    const json_t *value = NULL;
    for (; scope && !value; scope = scope->outer)
        value = json_object_get(scope->value, *path);
    while (*++path)
        value = json_object_get(value, *path);
    return value;
}

/* The caller frees. */
static char *filtered_value(const Output *output, const Step *step, const Scope *scope)
{
    const char *name;
    gboolean translates =
        step->wants_message && *step->path && output->clock->locale != LOCALE_ENGLISH;
    const json_t *holder = translates ? find_holder(scope, step->path, &name) : NULL;
    g_autoptr(json_t) message = holder ? member_message(holder, name) : NULL;
    return step->filter(message ? message : look_up(scope, step->path), step->text, output->clock);
}

static gboolean counts_as_value(const json_t *value)
{
    if (json_is_array(value))
        return json_array_size(value) > 0;
    if (json_is_string(value))
        return json_string_length(value) > 0;
    return value && !json_is_null(value) && !json_is_false(value);
}

static const char *entity_for(char byte)
{
    switch (byte) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return NULL;
    }
}

/* The bytes of a control character, of a direction override, which would reverse our own words
 * after it, or of U+FFFE or U+FFFF, which XML forbids; else 0. */
static size_t forbidden_length(const guchar *text)
{
    if (text[0] == 0xC2)
        return text[1] >= 0x80 && text[1] <= 0x9F ? 2 : 0;
    if (text[0] == 0xE2 && text[1] == 0x80)
        return text[2] >= 0xAA && text[2] <= 0xAE ? 3 : 0;
    if (text[0] == 0xE2 && text[1] == 0x81)
        return text[2] >= 0xA6 && text[2] <= 0xA9 ? 3 : 0;
    if (text[0] == 0xEF)
        return text[1] == 0xBF && text[2] >= 0xBE ? 3 : 0;
    return g_ascii_iscntrl(*text) && !strchr("\t\n\r", *text);
}

static void append_escaped(GString *out, const char *text)
{
    const char *unwritten = text;
    while (*text) {
        if (*text > '>' && *text < 0x7F) {
            text++;
            continue;
        }
        const char *entity = entity_for(*text);
        size_t replaced = entity ? 1 : forbidden_length((const guchar *)text);
        if (replaced == 0) {
            text++;
            continue;
        }
        text_append(out, unwritten, (size_t)(text - unwritten));
        g_string_append(out, entity ? entity : "\uFFFD");
        unwritten = text += replaced;
    }
    text_append(out, unwritten, (size_t)(text - unwritten));
}

static gboolean render(const Output *output, const Step *steps, guint count, const Scope *scope,
                       GError **error);

static gboolean render_section(const Output *output, const Step *section, const Scope *scope,
                               GError **error)
{
    const json_t *value = look_up(scope, section->path);
    if (section->kind == STEP_INVERTED_SECTION)
        return counts_as_value(value) ||
               render(output, section + 1, section->inner_count, scope, error);

    size_t count = json_is_array(value) ? json_array_size(value) : (size_t)counts_as_value(value);
    for (size_t i = 0; i < count; i++) {
        Scope inner = {json_is_array(value) ? json_array_get(value, i) : value, scope,
                       scope->depth + 1};
        if (!render(output, section + 1, section->inner_count, &inner, error))
            return FALSE;
    }
    return TRUE;
}

/* Borrowed. */
static const GArray *steps_of_file(const char *name, Locale locale, GError **error)
{
    const Template *template = name ? template_named(name, locale) : NULL;
    if (!template)
        return fail_null(error, ERROR_UNAVAILABLE, "there is no template '%s'", name ? name : "");
    return template->steps ? template->steps
                           : fail_null(error, ERROR_UNAVAILABLE, "%s.html: %s", name,
                                       template->mistake->message);
}

static gboolean render_file(const Output *output, const char *name, const Scope *scope,
                            GError **error)
{
    const GArray *steps = steps_of_file(name, output->clock->locale, error);
    Scope deeper = {scope->value, scope->outer, scope->depth + 1};
    return steps && render(output, (const Step *)steps->data, steps->len, &deeper, error);
}

static gboolean render_step(const Output *output, const Step *step, const Scope *scope,
                            GError **error)
{
    switch (step->kind) {
    case STEP_TEXT:
        text_append(output->out, step->text, step->length);
        return TRUE;
    case STEP_VALUE: {
        g_autofree char *text = filtered_value(output, step, scope);
        append_escaped(output->out, text);
        return TRUE;
    }
    case STEP_TEMPLATE:
        return render_file(output, step->text, scope, error);
    case STEP_TEMPLATE_BY_VALUE:
        return render_file(output, json_string_value(look_up(scope, step->path)), scope, error);
    default:
        return render_section(output, step, scope, error);
    }
}

static gboolean render(const Output *output, const Step *steps, guint count, const Scope *scope,
                       GError **error)
{
    if (scope->depth > MAX_DEPTH)
        return fail(error, ERROR_UNAVAILABLE, "templates are nested too deeply");
    for (guint i = 0; i < count; i += 1 + steps[i].inner_count)
        if (!render_step(output, &steps[i], scope, error))
            return FALSE;
    return TRUE;
}

gboolean template_render_steps(GString *out, const GArray *steps, const json_t *context,
                               const TemplateClock *clock, GError **error)
{
    return render(&(Output){out, clock}, (const Step *)steps->data, steps->len, &(Scope){context},
                  error);
}

gboolean template_render(GString *out, const char *name, const json_t *context,
                         const TemplateClock *clock, GError **error)
{
    const GArray *steps = steps_of_file(name, clock->locale, error);
    return steps && template_render_steps(out, steps, context, clock, error);
}
