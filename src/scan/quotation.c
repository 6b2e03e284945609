#include "scan/quotation.h"

#include "scan/excerpt.h"

#include <string.h>

#define BLANKS " \t\r\n"
#define WORDS_COMPARED 100

static Pattern *pattern_of(const char *quote)
{
    g_auto(GStrv) words = g_strsplit_set(quote, BLANKS, -1);
    g_autoptr(GString) source = g_string_new(NULL);
    for (guint i = 0; words[i] && i < WORDS_COMPARED; i++) {
        g_autofree char *escaped = g_regex_escape_string(words[i], -1);
        if (*escaped)
            g_string_append_printf(source, "%s%s", source->len ? "\\s+" : "", escaped);
    }
    return pattern_new(source->str);
}

Finding *finding_at_quotation(const RuleSet *rules, const Rule *rule, const char *file,
                              const char *text, const char *quote)
{
    g_autoptr(Matcher) matcher = matcher_new();
    Span whole = {0, strlen(text)}, found;
    Pattern *pattern = pattern_of(quote);
    gboolean is_there = matcher_find(matcher, pattern, text, whole, 0, &found);
    pattern_free(pattern);
    if (!is_there)
        return NULL;

    g_autoptr(Document) document = document_new(text, whole.end, PLACE_PROSE);
    Span passage = document_passage(document, found.start);
    found.end = MIN(found.end, passage.end);
    Finding *finding = rule_finding(rule, file, document_line(document, found.start));
    finding->excerpt = excerpt_of(&(Sighting){.rules = rules,
                                              .matcher = matcher,
                                              .document = document,
                                              .passage = passage,
                                              .match = found});
    return finding;
}
