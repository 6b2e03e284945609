#include "view/catalogue.h"

#include "base/message.h"
#include "base/resource.h"

#include <string.h>

enum {
    MAX_NESTING = 8, /* of values within values */
    MAX_PHRASES = 32,
};

typedef struct {
    json_t *by_english, *by_code;
} Catalogue;

static void add_translation(Catalogue *catalogue, const char *english, json_t *translation)
{
    const char *code_end = *english == '[' ? strstr(english, "] ") : NULL;
    g_autofree char *code =
        code_end ? g_strndup(english + 1, (gsize)(code_end - english - 1)) : NULL;
    if (code)
        json_object_set(catalogue->by_code, code, translation);
    /* Earlier versions stored such words without their code. */
    if (!code || !strchr(english, '%'))
        json_object_set(catalogue->by_english, code ? code_end + strlen("] ") : english,
                        translation);
}

static Catalogue *catalogue_read(Locale locale)
{
    Catalogue *catalogue = g_new(Catalogue, 1);
    *catalogue = (Catalogue){json_object(), json_object()};
    g_autofree char *folder = g_strconcat("locales/", locale_tag(locale), NULL);
    g_auto(GStrv) names = resource_list(folder);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_strconcat(folder, "/", *name, NULL);
        const char *text = resource_get(path, NULL), *english;
        g_autoptr(json_t) file = text ? json_parse(text, -1, NULL) : NULL;
        json_t *translation;
        json_object_foreach(file, english, translation)
            add_translation(catalogue, english, translation);
    }
    return catalogue;
}

/* Read on first use, and constant from then on. */
static const Catalogue *catalogue_of(Locale locale)
{
    static Catalogue *catalogues[LOCALE_COUNT];
    if (g_once_init_enter(&catalogues[locale]))
        g_once_init_leave(&catalogues[locale], catalogue_read(locale));
    return catalogues[locale];
}

const char *catalogue_find(Locale locale, const char *english)
{
    return member_text(catalogue_of(locale)->by_english, english);
}

/* Splits at the first of `joints`, and each part at the next. FALSE when no phrase is known. */
static gboolean append_phrases(GString *out, Locale locale, const char *english,
                               const char *const *joints)
{
    const char *whole = catalogue_find(locale, english);
    gboolean is_known = FALSE;
    gsize start = out->len;
    g_auto(GStrv) phrases = !whole && *joints ? g_strsplit(english, *joints, MAX_PHRASES) : NULL;
    for (char **phrase = phrases; phrase && *phrase; phrase++) {
        if (phrase > phrases)
            append_phrases(out, locale, *joints, (const char *const[]){NULL});
        is_known |= append_phrases(out, locale, *phrase, joints + 1);
    }
    if (!is_known)
        g_string_append(g_string_truncate(out, start), whole ? whole : english);
    return is_known || whole;
}

static void append_words(GString *out, Locale locale, const char *english)
{
    static const char *const joints[] = {"; ", ": ", ", ", NULL};
    append_phrases(out, locale, english ? english : "", joints);
}

static void append_message(GString *out, Locale locale, const json_t *message, int nesting);

static void append_value(GString *out, Locale locale, const json_t *value, gboolean translates,
                         int nesting)
{
    if (json_is_integer(value))
        g_string_append_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        g_string_append_printf(out, "%g", json_real_value(value));
    else if (translates)
        append_message(out, locale, value, nesting + 1);
    else if (message_text(value))
        g_string_append(out, message_text(value));
}

static void append_message(GString *out, Locale locale, const json_t *message, int nesting)
{
    const char *code = nesting < MAX_NESTING ? member_text(message, "code") : NULL;
    const char *translation = code ? member_text(catalogue_of(locale)->by_code, code) : NULL;
    if (!translation)
        append_words(out, locale, message_text(message));
    for (const char *at = translation; at && *at; at++) {
        const char *close = *at == '{' && g_ascii_isdigit(at[1]) ? strchr(at, '}') : NULL;
        if (!close) {
            g_string_append_c(out, *at);
            continue;
        }
        const json_t *value = json_array_get(member_get(message, "values"), (size_t)(at[1] - '1'));
        append_value(out, locale, value, at[2] == '|', nesting);
        at = close;
    }
}

char *catalogue_translate(Locale locale, const char *english)
{
    if (locale == LOCALE_ENGLISH)
        return g_strdup(english);
    GString *out = g_string_new(NULL);
    append_words(out, locale, english);
    return g_string_free(out, FALSE);
}

char *catalogue_translate_message(Locale locale, const json_t *message)
{
    if (locale == LOCALE_ENGLISH)
        return g_strdup(message_text(message));
    GString *out = g_string_new(NULL);
    append_message(out, locale, message, 0);
    return g_string_free(out, FALSE);
}
