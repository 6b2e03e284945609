#include "scan/excerpt.h"

#include <string.h>

#define MARGIN_BYTES 50
#define MAX_MATCH_BYTES 140
#define SECRET_REACH_BYTES 2048 /* so that a secret cut by the excerpt's edge is still known */
#define MASK "********"
#define MIN_SECRET_TO_HINT 20
#define HINT_BYTES 4

/* Marks the bytes of `shown` that the pattern captures, but for the first few of a long secret. */
static void mark_secrets(const Sighting *sighting, Pattern *pattern, Span shown, guint8 *is_masked)
{
    const Document *document = sighting->document;
    Span reach = document_widen(document, shown, SECRET_REACH_BYTES, sighting->passage), found;
    for (size_t from = reach.start;
         matcher_find(sighting->matcher, pattern, document->text, reach, from, &found);
         from = found.end) {
        Span secret = matcher_capture(sighting->matcher);
        if (secret.end - secret.start >= MIN_SECRET_TO_HINT)
            secret.start += HINT_BYTES;
        for (size_t at = MAX(secret.start, shown.start); at < MIN(secret.end, shown.end); at++)
            is_masked[at - shown.start] = TRUE;
    }
}

static guint8 *find_secrets(const Sighting *sighting, Span shown)
{
    guint8 *is_masked = g_malloc0(shown.end - shown.start + 1);
    mark_secrets(sighting, sighting->rules->cues[CUE_SECRET], shown, is_masked);
    for (guint i = 0; i < sighting->rules->rules->len; i++) {
        const Rule *rule = sighting->rules->rules->pdata[i];
        for (guint j = 0; rule->is_secret && j < rule->patterns->len; j++)
            mark_secrets(sighting, rule->patterns->pdata[j], shown, is_masked);
    }
    return is_masked;
}

static void append_visibly(GString *out, gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    gboolean is_selector = character >= 0xE0100 || (character >= 0xFE00 && character < 0xFE0F);
    if (character == ' ' || character == '\t') {
        if (out->len && out->str[out->len - 1] != ' ')
            g_string_append_c(out, ' ');
    } else if (type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT || is_selector ||
               type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR) {
        g_string_append_printf(out, "<U+%04X>", character);
    } else {
        g_string_append_unichar(out, character);
    }
}

static char *excerpt_with(const Sighting *sighting, size_t margin)
{
    const char *text = sighting->document->text;
    Span match = sighting->match;
    match.end = MIN(match.end, match.start + MAX_MATCH_BYTES);
    Span shown = document_widen(sighting->document, match, margin, sighting->passage);
    g_autofree guint8 *is_masked = find_secrets(sighting, shown);

    GString *out = g_string_new(margin && shown.start > sighting->passage.start ? "…" : "");
    gboolean was_masked = FALSE;
    for (const char *at = text + shown.start; at < text + shown.end; at = g_utf8_next_char(at)) {
        gboolean is_secret = is_masked[(size_t)(at - text) - shown.start];
        if (!is_secret)
            append_visibly(out, g_utf8_get_char(at));
        else if (!was_masked)
            g_string_append(out, MASK);
        was_masked = is_secret;
    }
    if (margin && shown.end < sighting->passage.end)
        g_string_append(out, "…");
    return g_strchomp(g_string_free(out, FALSE));
}

char *excerpt_of(const Sighting *sighting)
{
    return excerpt_with(sighting, MARGIN_BYTES);
}

char *excerpt_of_match(const Sighting *sighting)
{
    return excerpt_with(sighting, 0);
}
