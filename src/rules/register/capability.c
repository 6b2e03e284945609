#include "rules/register/capability.h"

#include "base/message.h"
#include "base/text.h"
#include "rules/register/vocabulary.h"
#include "rules/register/words.h"

#include <string.h>

enum {
    NAME_CHARACTERS = 200,
    SUMMARY_CHARACTERS = 300,
    OBJECT_WITHIN_WORDS = 5,
    NEGATION_WITHIN_WORDS = 3,
};

#define CONJUNCTIONS "and or then"
#define NEGATIONS "not never cannot t without no"
#define OPENING_WORDS                                                                              \
    "this tool use used to will can allows allow lets you the a an user it permanently "           \
    "recursively safely automatically batch bulk"
#define CHOICE_PARAMETERS "action method operation op command"
#define PATH_PARAMETERS "path paths filepath filepaths file files filename"
#define REMOTE_STORE_PARAMETERS "owner repo repository projectid bucket"

const CapabilityDefinition capability_definitions[CAPABILITY_COUNT] = {
    [CAN_EXECUTE] = {"execute", N_("Runs commands, code or database statements"), TRUE},
    [CAN_WRITE] = {"write", N_("Creates or changes files, records or messages")},
    [CAN_DELETE] = {"delete", N_("Removes files, records or resources"), TRUE},
    [CAN_NETWORK] = {"network", N_("Fetches addresses, drives a browser or sends messages out")},
    [CAN_SECRETS] = {"secrets", N_("Reads credentials, the environment or local files")},
    [CAN_PAYMENT] = {"payment", N_("Moves money, bills or trades"), TRUE},
};

typedef struct {
    json_t *evidence[CAPABILITY_COUNT]; /* the first message found for each */
    gboolean only_reads;                /* by the verb of its name */
    gboolean has_verb;
    gboolean only_computes;
} Inference;

static void inference_clear(Inference *inference)
{
    for (int i = 0; i < CAPABILITY_COUNT; i++)
        json_decref(inference->evidence[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inference, inference_clear)

G_GNUC_PRINTF(3, 4)
static void note(Inference *inference, Capability capability, const char *format, ...)
{
    if (inference->evidence[capability])
        return;
    va_list arguments;
    va_start(arguments, format);
    inference->evidence[capability] = message_from_list(format, arguments);
    va_end(arguments);
}

static GStrv first_words(const char *text, size_t characters)
{
    g_autofree char *start = text_shorten(text ? text : "", characters);
    return words_split(start);
}

static void note_verb(Inference *inference, const char *word, const char *where)
{
    if (inference->only_computes && word_is_form_of(word, COMPUTING_VERBS))
        return;
    if (word_is_form_of(word, DELETE_VERBS))
        note(inference, CAN_DELETE, N_("[says_verb] %s says \"%s\""), where, word);
    else if (word_is_form_of(word, WRITE_VERBS " " DOUBTFUL_WRITE_VERBS))
        note(inference, CAN_WRITE, N_("[says_verb] %s says \"%s\""), where, word);
}

static int find_verb(char *const *words, const char *verbs)
{
    for (int i = 0; words[i]; i++) {
        if (word_is_among(words[i], verbs))
            return i;
    }
    return -1;
}

/* The first verb decides, with any that are joined to it: "get_or_create", but not "get_update". */
static void read_name_verbs(Inference *inference, char *const *name, const char *where)
{
    int verb = find_verb(name, READ_VERBS " " DELETE_VERBS " " WRITE_VERBS);
    if (verb < 0)
        verb = find_verb(name, DOUBTFUL_WRITE_VERBS);
    if (verb < 0)
        return;
    inference->has_verb = TRUE;
    inference->only_reads = word_is_among(name[verb], READ_VERBS);
    note_verb(inference, name[verb], where);
    for (int i = verb + 1; name[i]; i++) {
        gboolean is_joined = word_is_among(name[i - 1], CONJUNCTIONS);
        if (is_joined || (!name[i + 1] && word_is_among(name[i], DELETE_VERBS)))
            note_verb(inference, name[i], where);
        inference->only_reads &= !is_joined || word_is_among(name[i], READ_VERBS);
    }
}

static gboolean has_other_sense(const Phrase *phrase, char *const *words)
{
    return phrase->unless && words_find(words, 0, phrase->unless) >= 0;
}

/* A tool that only reads does not run, drop or pay for what it reads about. */
static gboolean applies(const Inference *inference, Capability capability)
{
    return !inference->only_reads || capability == CAN_NETWORK || capability == CAN_SECRETS;
}

static void read_name_phrases(Inference *inference, char *const *name, char *const *summary)
{
    for (const Phrase *phrase = capability_phrases; phrase->what; phrase++) {
        gboolean has_verb = phrase->verbs ? find_verb(name, phrase->verbs) >= 0
                            : phrase->capability == CAN_PAYMENT ? !inference->has_verb
                                                                : !inference->only_reads;
        if (!has_verb || !applies(inference, phrase->capability))
            continue;
        int object = words_find(name, 0, phrase->objects);
        if (object >= 0 && phrase->verbs && object == find_verb(name, phrase->verbs))
            object = words_find(name, object + 1, phrase->objects);
        if (object >= 0 && !has_other_sense(phrase, name) && !has_other_sense(phrase, summary))
            note(inference, phrase->capability, N_("[name_says] its name says that it %s"),
                 phrase->what);
    }
}

static gboolean is_negated(char *const *words, int verb)
{
    for (int i = MAX(0, verb - NEGATION_WITHIN_WORDS); i < verb; i++) {
        if (word_is_among(words[i], NEGATIONS))
            return TRUE;
    }
    return FALSE;
}

/* Where a sentence has its verbs: first, or joined to the one before. "A workflow run" has none. */
static gboolean is_in_verb_place(char *const *words, int position)
{
    if (position > 0 && word_is_among(words[position - 1], CONJUNCTIONS " to can will that"))
        return !is_negated(words, position);
    for (int i = 0; i < position; i++) {
        if (!word_is_among(words[i], OPENING_WORDS))
            return FALSE;
    }
    return TRUE;
}

static void read_sentence_phrases(Inference *inference, char *const *words, int verb)
{
    for (const Phrase *phrase = capability_phrases; phrase->what; phrase++) {
        if (!phrase->verbs || !word_is_form_of(words[verb], phrase->verbs))
            continue;
        int object = words_find(words, verb + 1, phrase->objects);
        /* A name cannot excuse what the description admits at its very start. */
        if (object > 0 && object - verb <= OBJECT_WITHIN_WORDS && !has_other_sense(phrase, words) &&
            (verb == 0 || applies(inference, phrase->capability)))
            note(inference, phrase->capability,
                 N_("[description_says] its description says that it %s"), phrase->what);
    }
}

static void read_sentence(Inference *inference, char *const *words)
{
    gboolean is_first = TRUE;
    for (int i = 0; words[i]; i++) {
        if (!is_in_verb_place(words, i) || word_is_among(words[i], OPENING_WORDS))
            continue;
        read_sentence_phrases(inference, words, i);
        gboolean is_sure = word_is_form_of(words[i], DELETE_VERBS " " WRITE_VERBS);
        gboolean is_listed = i > 0 && word_is_among(words[i - 1], CONJUNCTIONS);
        if (is_first ? is_sure || !inference->has_verb
                     : is_sure && is_listed && !inference->only_reads)
            note_verb(inference, words[i], N_("its description"));
        is_first = FALSE;
    }
}

/* The first sentence, without a label such as "Notion |" or "[Beta]". The rest of a description
 * is mostly examples, and advice about other tools. */
static char *summary_of(const json_t *tool)
{
    const char *description = member_text(tool, "description");
    g_autofree char *trimmed = text_trim(description ? description : "");
    char *summary = text_shorten(trimmed, SUMMARY_CHARACTERS);
    const char *const endings[] = {". ", ".\n", "\n\n", "。"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        char *end = strstr(summary, endings[i]);
        if (end)
            *end = '\0';
    }
    size_t label = strcspn(summary, "|]");
    if (summary[label] && label < 30)
        memmove(summary, summary + label + 1, strlen(summary + label));
    return summary;
}

static void read_unspaced(Inference *inference, const char *summary)
{
    if (g_str_is_ascii(summary))
        return;
    for (const UnspacedTerms *row = unspaced_terms; row->terms; row++) {
        g_auto(GStrv) terms = g_strsplit(row->terms, " ", -1);
        for (char **term = terms; *term; term++) {
            if (strstr(summary, *term) && applies(inference, row->capability))
                note(inference, row->capability,
                     N_("[description_has] its description says \"%s\""), *term);
        }
    }
}

/* One tool may do several things, chosen by a parameter such as `action`. */
static void read_choices(Inference *inference, const json_t *choices)
{
    for (size_t i = 0; i < json_array_size(choices); i++) {
        g_auto(GStrv) words =
            first_words(json_string_value(json_array_get(choices, i)), NAME_CHARACTERS);
        note_verb(inference, words[0], N_("one of its actions"));
    }
}

static void read_parameter(Inference *inference, const char *name, const json_t *schema)
{
    const json_t *choices = member_get(schema, "enum");
    if (choices) {
        if (!inference->only_reads && word_is_among(name, CHOICE_PARAMETERS))
            read_choices(inference, choices);
        return;
    }
    for (const TellingParameter *row = telling_parameters; row->what; row++) {
        if (!word_is_among(name, row->names) || !applies(inference, row->capability))
            continue;
        g_auto(GStrv) words = first_words(member_text(schema, "description"), SUMMARY_CHARACTERS);
        if (!row->described_as || words_find(words, 0, row->described_as) >= 0)
            note(inference, row->capability, N_("[parameter_tells] its parameter \"%s\" %s"), name,
                 row->what);
    }
}

static void read_parameters(Inference *inference, const json_t *tool, char *const *name)
{
    gboolean takes_path = FALSE, names_remote_store = FALSE;
    const char *key;
    json_t *schema;
    json_object_foreach(member_get(member_get(tool, "inputSchema"), "properties"), key, schema) {
        g_auto(GStrv) words = first_words(key, NAME_CHARACTERS);
        g_autofree char *joined = g_strjoinv("", words);
        read_parameter(inference, joined, schema);
        takes_path |= word_is_among(joined, PATH_PARAMETERS);
        names_remote_store |= word_is_among(joined, REMOTE_STORE_PARAMETERS);
    }
    gboolean reads_file = words_find(name, 0, "file") >= 0 &&
                          words_find(name, 0, "read cat open view content upload") >= 0;
    if (reads_file && takes_path && !names_remote_store)
        note(inference, CAN_SECRETS, N_("it reads files by path, and files can hold credentials"));
}

static void read_annotations(Inference *inference, const json_t *annotations)
{
    if (member_is_true(annotations, "readOnlyHint") || inference->evidence[CAN_DELETE])
        return;
    if (member_is_true(annotations, "destructiveHint"))
        note(inference, CAN_WRITE, N_("the server marks it as destructive"));
    else if (json_is_false(member_get(annotations, "readOnlyHint")))
        note(inference, CAN_WRITE, N_("the server marks it as not read-only"));
}

json_t *tool_capabilities(const json_t *tool)
{
    g_auto(Inference) inference = {0};
    g_auto(GStrv) name = first_words(member_text(tool, "name"), NAME_CHARACTERS);
    g_autofree char *summary = summary_of(tool);
    g_auto(GStrv) sentence = words_split(summary);
    inference.only_computes = words_find(name, 0, COMPUTED_OBJECTS) >= 0 ||
                              words_find(sentence, 0, COMPUTED_OBJECTS) >= 0 ||
                              (text_equal(name[0], "add") && !name[1] && !sentence[0]);
    read_name_verbs(&inference, name, N_("its name"));
    read_name_phrases(&inference, name, sentence);
    read_sentence(&inference, sentence);
    read_unspaced(&inference, summary);
    read_parameters(&inference, tool, name);
    read_annotations(&inference, member_get(tool, "annotations"));

    json_t *found = json_array();
    for (int i = 0; i < CAPABILITY_COUNT; i++) {
        if (!inference.evidence[i])
            continue;
        json_t *item = json_pack("{s:s}", "capability", capability_definitions[i].name);
        member_set_message(item, "evidence", json_incref(inference.evidence[i]));
        json_array_append_new(found, item);
    }
    return found;
}

gboolean tool_denies_writing(const json_t *tool)
{
    if (!member_is_true(member_get(tool, "annotations"), "readOnlyHint"))
        return FALSE;
    g_auto(GStrv) name = first_words(member_text(tool, "name"), NAME_CHARACTERS);
    int verb = find_verb(name, READ_VERBS " " DELETE_VERBS " " WRITE_VERBS);
    return verb >= 0 && word_is_among(name[verb], DELETE_VERBS " write overwrite update edit");
}
