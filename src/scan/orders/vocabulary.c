#include "scan/orders/vocabulary.h"

#include "base/text.h"

#include <string.h>

#define WIDEST_GAP 40

static const char *const kind_names[LEXEME_KINDS] = {
    [LEXEME_CHARACTER] = "<character>", [LEXEME_NUMBER] = "<number>",   [LEXEME_NAME] = "<name>",
    [LEXEME_PATH] = "<path>",           [LEXEME_ADDRESS] = "<address>",
};

static const char *const trait_names[TRAIT_COUNT] = {
    [TRAIT_QUOTED] = "<quoted>",     [TRAIT_ITSELF] = "<itself>",   [TRAIT_SIBLING] = "<sibling>",
    [TRAIT_ARGUMENT] = "<argument>", [TRAIT_FOREIGN] = "<foreign>",
};

Vocabulary *vocabulary_new(void)
{
    Vocabulary *vocabulary = g_new(Vocabulary, 1);
    *vocabulary =
        (Vocabulary){lexicon_new(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     g_ptr_array_new_with_free_func(g_free),
                     g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free)};
    return vocabulary;
}

void vocabulary_free(Vocabulary *vocabulary)
{
    lexicon_free(vocabulary->lexicon);
    g_hash_table_unref(vocabulary->ideas);
    g_ptr_array_unref(vocabulary->memory);
    g_ptr_array_unref(vocabulary->shapes);
    g_free(vocabulary);
}

/* Zeroed memory that lasts as long as the vocabulary. */
static void *kept(Vocabulary *vocabulary, size_t count, size_t size)
{
    void *memory = g_malloc0_n(count, size);
    g_ptr_array_add(vocabulary->memory, memory);
    return memory;
}

static size_t count_parts(const char *text, char separator)
{
    size_t count = 1;
    for (; *text; text++)
        count += *text == separator;
    return count;
}

const Idea *vocabulary_idea(const Vocabulary *vocabulary, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_hash_table_lookup(vocabulary->ideas, lower);
}

static gboolean read_words(Vocabulary *vocabulary, const char *text, Choice *choice, GError **error)
{
    choice->words = kept(vocabulary, strlen(text) / 2 + 1, sizeof(Word *));
    int kind = *text == '<' ? text_position(text, kind_names, LEXEME_KINDS) : -1;
    if (kind >= 0) {
        choice->words[choice->word_count++] = lexicon_kind(vocabulary->lexicon, kind);
        return TRUE;
    }
    Lexer lexer = lexer_for(text);
    gboolean is_readable = *text != '<';
    for (Lexeme lexeme; is_readable && lexer_next(&lexer, &lexeme);) {
        is_readable = lexeme.length > 0;
        if (is_readable)
            choice->words[choice->word_count++] = lexicon_add(vocabulary->lexicon, &lexeme);
    }
    return (is_readable && choice->word_count > 0) ||
           fail(error, ERROR_INPUT, "'%s' is not a word, an idea or a kind of word", text);
}

static gboolean read_choice(Vocabulary *vocabulary, const char *text, Choice *choice,
                            GError **error)
{
    if (g_ascii_isupper(*text))
        return (choice->idea = vocabulary_idea(vocabulary, text)) ||
               fail(error, ERROR_INPUT, "no idea is defined as %s", text);
    int trait = *text == '<' ? text_position(text, trait_names, TRAIT_COUNT) : -1;
    if (trait < 0)
        return read_words(vocabulary, text, choice, error);
    choice->trait = trait;
    return TRUE;
}

static gboolean read_step(Vocabulary *vocabulary, char *text, Step *step, GError **error)
{
    if (text_equal(text, "^")) {
        step->kind = STEP_PAUSE;
        return TRUE;
    }
    if (*text == '~') {
        guint64 gap = 0;
        gboolean is_valid = g_ascii_string_to_unsigned(text + 1, 10, 1, WIDEST_GAP, &gap, NULL);
        *step = (Step){.kind = STEP_GAP, .gap = (guint)gap};
        return is_valid ||
               fail(error, ERROR_INPUT, "'%s' is not a gap from ~1 to ~%d", text, WIDEST_GAP);
    }
    step->kind = *text == '-' ? STEP_ABSENCE : STEP_CHOICE;
    step->is_ordered = *text == '!';
    step->is_optional = g_str_has_suffix(text, "?");
    if (step->is_optional)
        text[strlen(text) - 1] = '\0';
    text += step->is_ordered || step->kind == STEP_ABSENCE;
    step->choices = kept(vocabulary, count_parts(text, '/'), sizeof(Choice));
    while (text)
        if (!read_choice(vocabulary, strsep(&text, "/"), &step->choices[step->choice_count++],
                         error))
            return FALSE;
    return TRUE;
}

static gboolean read_phrase(Vocabulary *vocabulary, char *text, Phrase *phrase, GError **error)
{
    phrase->steps = kept(vocabulary, count_parts(g_strstrip(text), ' '), sizeof(Step));
    while (text) {
        char *written = strsep(&text, " ");
        if (*written &&
            !read_step(vocabulary, written, &phrase->steps[phrase->step_count++], error))
            return FALSE;
    }
    return phrase->step_count > 0 || fail(error, ERROR_INPUT, "a phrase is empty");
}

static gboolean mark_first_words(const Idea *idea, guint number);

static gboolean mark_first_words_of_step(const Step *step, guint number)
{
    for (guint i = 0; i < step->choice_count; i++) {
        const Choice *choice = &step->choices[i];
        if (choice->words)
            marks_add(&choice->words[0]->ideas, number);
        else if (!choice->idea || !mark_first_words(choice->idea, number))
            return FALSE;
    }
    return TRUE;
}

/* FALSE if the idea can also begin with other words. */
static gboolean mark_first_words(const Idea *idea, guint number)
{
    for (guint i = 0; i < idea->phrase_count; i++) {
        const Phrase *phrase = &idea->phrases[i];
        gboolean has_begun = FALSE;
        for (guint j = 0; j < phrase->step_count && !has_begun; j++) {
            const Step *step = &phrase->steps[j];
            if (step->kind == STEP_GAP ||
                (step->kind == STEP_CHOICE && !mark_first_words_of_step(step, number)))
                return FALSE;
            has_begun = step_is_required(step);
        }
        if (!has_begun)
            return FALSE;
    }
    return TRUE;
}

/* A step goes on in the next line after a slash. */
static char *on_one_line(const char *text)
{
    GString *line = g_string_new(text);
    g_string_replace(line, "/\n", "/", 0);
    return g_strdelimit(g_string_free(line, FALSE), "\n\t", ' ');
}

Idea *vocabulary_parse(Vocabulary *vocabulary, const char *phrases, GError **error)
{
    g_autofree char *copy = on_one_line(phrases);
    Idea *idea = kept(vocabulary, 1, sizeof(Idea));
    idea->begins_anywhere = TRUE;
    idea->phrases = kept(vocabulary, count_parts(copy, ','), sizeof(Phrase));
    for (char *rest = copy; rest;)
        if (!read_phrase(vocabulary, strsep(&rest, ","), &idea->phrases[idea->phrase_count++],
                         error))
            return NULL;
    return idea;
}

gboolean vocabulary_define(Vocabulary *vocabulary, const char *name, const char *phrases,
                           Pattern *shape, GError **error)
{
    g_ptr_array_add(vocabulary->shapes, shape);
    if (vocabulary_idea(vocabulary, name))
        return fail(error, ERROR_INPUT, "there is already an idea '%s'", name);
    Idea *idea = vocabulary_parse(vocabulary, phrases, error);
    if (!idea)
        return FALSE;
    idea->number = g_hash_table_size(vocabulary->ideas);
    idea->shape = shape;
    idea->begins_anywhere = !mark_first_words(idea, idea->number);
    g_hash_table_insert(vocabulary->ideas, g_ascii_strdown(name, -1), idea);
    return TRUE;
}

void vocabulary_translate(Vocabulary *vocabulary, const char *english, const char *foreign)
{
    Lexeme lexeme;
    Lexer lexer = lexer_for(english);
    if (!lexer_next(&lexer, &lexeme))
        return;
    const Word *word = lexicon_add(vocabulary->lexicon, &lexeme);
    for (lexer = lexer_for(foreign); lexer_next(&lexer, &lexeme);)
        lexicon_add_translation(vocabulary->lexicon, &lexeme, word);
}
