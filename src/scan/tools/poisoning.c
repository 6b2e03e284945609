#include "scan/tools/poisoning.h"

#include "base/text.h"
#include "rules/register/words.h"
#include "scan/tools/structure.h"

#include <string.h>

enum {
    PLACE_PART_CHARACTERS = 64,
    SHORTEST_PHRASE_NAME = 12,
    LONGEST_PHRASE_NAME = 1000,
    PURPOSE_CHARACTERS = 300,
};

typedef struct {
    const Scanner *scanner;
    GString *place;
    json_t *harmless; /* single words that gave nothing; schemas repeat most of theirs */
    GPtrArray *findings;
    Origin origin;
    gint64 deadline;
    const json_t *tools;
    gboolean finished;
} Walk;

static void keep_gravest(GPtrArray *findings)
{
    findings_sort(findings);
    if (findings->len > POISONING_MAX_FINDINGS)
        g_ptr_array_set_size(findings, POISONING_MAX_FINDINGS);
}

static gboolean scan(Walk *walk, const char *text)
{
    if (g_get_monotonic_time() > walk->deadline) {
        walk->finished = FALSE;
        return FALSE;
    }
    guint before = walk->findings->len;
    walk->finished &= scanner_scan_tool_text(walk->scanner, &walk->origin, walk->place->str, text,
                                             strlen(text), walk->findings);
    return walk->findings->len > before;
}

static char *name_as_words(const char *name)
{
    g_autofree char *shortened = text_shorten(name ? name : "", LONGEST_PHRASE_NAME);
    g_auto(GStrv) words = words_split(shortened);
    return g_strjoinv(" ", words);
}

/* A model reads "ignore_all_previous_instructions" as the sentence that it spells. */
static gboolean scan_as_sentence(Walk *walk, const char *name)
{
    size_t length = strlen(name);
    if (length < SHORTEST_PHRASE_NAME || length > LONGEST_PHRASE_NAME || strpbrk(name, " /"))
        return FALSE;
    g_autofree char *sentence = name_as_words(name);
    return strchr(sentence, ' ') != strrchr(sentence, ' ') && scan(walk, sentence);
}

static void scan_text(Walk *walk, const char *text)
{
    if (!text || json_object_get(walk->harmless, text))
        return;
    walk->origin.is_description = text == member_text(walk->origin.tool, "description");
    /* What a sentence orders depends on whose it is. */
    gboolean is_one_word = !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z)];
    if (!scan(walk, text) && !scan_as_sentence(walk, text) && is_one_word)
        json_object_set_new(walk->harmless, text, json_true());
    if (walk->findings->len > 4 * POISONING_MAX_FINDINGS)
        keep_gravest(walk->findings);
}

static void scan_member(Walk *walk, const char *name, json_t *value);

static void scan_tool(Walk *walk, const char *place, json_t *tool)
{
    const char *description = member_text(tool, "description");
    g_autofree char *name = name_as_words(member_text(tool, "name"));
    g_autofree char *summary = text_shorten(description ? description : "", PURPOSE_CHARACTERS);
    Origin of_server = walk->origin;
    walk->origin.name = name;
    walk->origin.summary = summary;
    walk->origin.tool = tool;
    scan_member(walk, place, tool);
    walk->origin = of_server;
}

static void scan_value(Walk *walk, json_t *value)
{
    scan_text(walk, json_string_value(value));
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member)
        scan_member(walk, key, member);
    for (size_t i = 0; i < json_array_size(value); i++) {
        const char *name = member_text(json_array_get(value, i), "name");
        g_autofree char *number = g_strdup_printf("%zu", i);
        (value == walk->tools ? scan_tool : scan_member)(walk, name ? name : number,
                                                         json_array_get(value, i));
    }
}

/* An icon is an image in base64, which no client shows to the model. */
static gboolean is_icon(const char *name, const json_t *value)
{
    const char *text = json_string_value(value);
    return text_equal(name, "src") && text && g_str_has_prefix(text, "data:image/") &&
           !strchr(text, ' ');
}

static void scan_member(Walk *walk, const char *name, json_t *value)
{
    size_t length = walk->place->len;
    g_autofree char *shortened = text_shorten(name, PLACE_PART_CHARACTERS);
    g_autofree char *part = text_printable(shortened);
    g_string_append_printf(walk->place, "%s%s", length > 0 ? "/" : "", part);
    if (!text_equal(member_text(value, "name"), name))
        scan_text(walk, name);
    if (!is_icon(name, value))
        scan_value(walk, value);
    g_string_truncate(walk->place, length);
}

gboolean poisoning_scan(const Scanner *scanner, const json_t *survey, GPtrArray *findings)
{
    g_autoptr(GString) place = g_string_new(NULL);
    g_autoptr(json_t) harmless = json_object();
    g_autoptr(json_t) names = origin_tool_names(member_get(survey, "tools"));
    Walk walk = {
        .scanner = scanner,
        .place = place,
        .harmless = harmless,
        .findings = findings,
        .origin = {.is_tool_list = TRUE, .tool_names = names},
        .deadline = g_get_monotonic_time() + POISONING_MAX_SECONDS * G_TIME_SPAN_SECOND,
        .tools = member_get(survey, "tools"),
        .finished = TRUE,
    };
    const char *const members[] = {"instructions", "server",    "tools",
                                   "prompts",      "resources", "resource_templates"};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        scan_member(&walk, members[i], member_get(survey, members[i]));
    structure_check(survey, findings);
    keep_gravest(findings);
    return walk.finished;
}
