#include "view/catalogue.h"

#include "base/json.h"
#include "base/resource.h"
#include "view/message_format.h"

#include <string.h>

enum {
    MAX_NESTING = 6, /* of parts within parts */
    MAX_PIECES = 32,
};

typedef struct {
    MessageFormat *format;
    const char *translation;
} Pattern;

typedef struct {
    json_t *messages;
    GArray *patterns; /* the wordiest first */
} Catalogue;

static int compare_patterns(const void *a, const void *b)
{
    return (int)message_format_weight(((const Pattern *)b)->format) -
           (int)message_format_weight(((const Pattern *)a)->format);
}

static json_t *read_messages(Locale locale)
{
    json_t *messages = json_object();
    g_autofree char *folder = g_strconcat("locales/", locale_tag(locale), NULL);
    g_auto(GStrv) names = resource_list(folder);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_strconcat(folder, "/", *name, NULL);
        const char *text = resource_get(path, NULL);
        g_autoptr(json_t) file = text ? json_parse(text, -1, NULL) : NULL;
        json_object_update(messages, file);
    }
    return messages;
}

static Catalogue *catalogue_read(Locale locale)
{
    Catalogue *catalogue = g_new(Catalogue, 1);
    *catalogue = (Catalogue){read_messages(locale), g_array_new(FALSE, FALSE, sizeof(Pattern))};
    const char *english;
    json_t *translation;
    json_object_foreach(catalogue->messages, english, translation) {
        Pattern pattern = {message_format_parse(english), json_string_value(translation)};
        if (pattern.format)
            g_array_append_val(catalogue->patterns, pattern);
    }
    g_array_sort(catalogue->patterns, compare_patterns);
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
    return member_text(catalogue_of(locale)->messages, english);
}

static gboolean append_translated(GString *out, Locale locale, const char *english, int nesting);

static void append_filled(GString *out, Locale locale, const char *translation,
                          const MessageParts *parts, int nesting)
{
    for (const char *at = translation; *at; at++) {
        size_t index = *at == '{' ? (size_t)(at[1] - '1') : parts->count;
        const char *close = index < parts->count ? strchr(at, '}') : NULL;
        if (!close) {
            g_string_append_c(out, *at);
            continue;
        }
        g_autofree char *part = g_strndup(parts->items[index].start, parts->items[index].length);
        if (at[2] == '|')
            append_translated(out, locale, part, nesting + 1);
        else
            g_string_append(out, part);
        at = close;
    }
}

static gboolean append_by_format(GString *out, Locale locale, const char *english, int nesting)
{
    const GArray *patterns = catalogue_of(locale)->patterns;
    size_t length = strlen(english);
    for (guint i = 0; i < patterns->len; i++) {
        const Pattern *pattern = &g_array_index(patterns, Pattern, i);
        MessageParts parts;
        if (message_format_match(pattern->format, english, length, &parts)) {
            append_filled(out, locale, pattern->translation, &parts, nesting);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean append_pieces(GString *out, Locale locale, const char *english, const char *joint,
                              int nesting)
{
    const char *translated_joint = catalogue_find(locale, joint);
    g_auto(GStrv) pieces = g_strsplit(english, joint, MAX_PIECES);
    gboolean is_any_translated = FALSE;
    for (char **piece = pieces; *piece; piece++) {
        if (piece > pieces)
            g_string_append(out, translated_joint ? translated_joint : joint);
        is_any_translated |= append_translated(out, locale, *piece, nesting + 1);
    }
    return is_any_translated;
}

/* Messages are joined into sentences and lists, loosest first. */
static gboolean append_by_pieces(GString *out, Locale locale, const char *english, int nesting)
{
    static const char *const joints[] = {"; ", ": ", ", "};
    for (size_t i = 0; i < G_N_ELEMENTS(joints); i++)
        if (strstr(english, joints[i]))
            return append_pieces(out, locale, english, joints[i], nesting);
    return FALSE;
}

/* Appends the text as it is, and gives FALSE, when no part of it is known. */
static gboolean append_translated(GString *out, Locale locale, const char *english, int nesting)
{
    const char *exact = catalogue_find(locale, english);
    gsize start = out->len;
    if (!exact && nesting < MAX_NESTING &&
        (append_by_format(out, locale, english, nesting) ||
         append_by_pieces(out, locale, english, nesting)))
        return TRUE;
    g_string_append(g_string_truncate(out, start), exact ? exact : english);
    return exact != NULL;
}

char *catalogue_translate(Locale locale, const char *english)
{
    if (locale == LOCALE_ENGLISH)
        return g_strdup(english);
    GString *out = g_string_new(NULL);
    append_translated(out, locale, english, 0);
    return g_string_free(out, FALSE);
}
