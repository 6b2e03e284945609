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
    order_arrays_init(vocabulary->arrays);
    vocabulary->ideas = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return vocabulary;
}

void vocabulary_free(Vocabulary *vocabulary)
{
    for (guint name = 0; name < TABLE_COUNT; name++)
        g_array_unref(vocabulary->arrays[name]);
    g_hash_table_unref(vocabulary->ideas);
    g_free(vocabulary);
}

/* Gives where they now are. */
static Rows add_rows(Vocabulary *vocabulary, TableName name, const void *rows, guint count)
{
    GArray *array = g_array_append_vals(vocabulary->arrays[name], rows, count);
    return (Rows){array->len - count, count};
}

static Rows rows_since(const Vocabulary *vocabulary, TableName name, guint first)
{
    return (Rows){first, vocabulary->arrays[name]->len - first};
}

static Word *word_at(const Vocabulary *vocabulary, WordId id)
{
    return &g_array_index(vocabulary->arrays[TABLE_WORDS], Word, id);
}

static WordId *slot_for(const Vocabulary *vocabulary, const Lexeme *lexeme)
{
    WordId *slots = &g_array_index(vocabulary->arrays[TABLE_SLOTS], WordId, 0);
    return &slots[lexicon_slot(&(Lexicon){slots, word_at(vocabulary, 0)}, lexeme->letters)];
}

/* From now on it is read as itself. 0 on failure. */
static WordId add_word(Vocabulary *vocabulary, const Lexeme *lexeme, GError **error)
{
    WordId *slot = slot_for(vocabulary, lexeme);
    if (!*slot && vocabulary->arrays[TABLE_WORDS]->len == LEXICON_MAX_WORDS)
        return (WordId)fail(error, ERROR_LIMITED, "the rules have more than the limit of %d words",
                            LEXICON_MAX_WORDS);
    if (!*slot) {
        add_rows(vocabulary, TABLE_BEGINNINGS, &(Marks){0}, 1);
        *slot = (WordId)add_rows(vocabulary, TABLE_WORDS, &(Word){0}, 1).first;
        memcpy(word_at(vocabulary, *slot)->letters, lexeme->letters, LEXEME_BYTES);
    }
    word_at(vocabulary, *slot)->meaning.spelt = *slot;
    return *slot;
}

static IdeaId find_idea(const Vocabulary *vocabulary, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return GPOINTER_TO_UINT(g_hash_table_lookup(vocabulary->ideas, lower));
}

static gboolean read_words(Vocabulary *vocabulary, const char *text, GArray *words, GError **error)
{
    int kind = *text == '<' ? text_position(text, kind_names, LEXEME_KINDS) : -1;
    if (kind >= 0) {
        g_array_append_vals(words, &(WordId){(WordId)kind}, 1);
        return TRUE;
    }
    Lexer lexer = lexer_for(text);
    gboolean is_readable = *text != '<';
    for (Lexeme lexeme; is_readable && lexer_next(&lexer, &lexeme);) {
        is_readable = lexeme.length > 0;
        WordId word = is_readable ? add_word(vocabulary, &lexeme, error) : 0;
        if (is_readable && !word)
            return FALSE;
        g_array_append_val(words, word);
    }
    return (is_readable && words->len > 0) ||
           fail(error, ERROR_INPUT, "'%s' is not a word, an idea or a kind of word", text);
}

/* One that is a single word goes to `singles`. */
static gboolean read_choice(Vocabulary *vocabulary, const char *text, GArray *singles,
                            GError **error)
{
    Choice choice = {0};
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(WordId));
    int trait = *text == '<' ? text_position(text, trait_names, TRAIT_COUNT) : -1;
    if (g_ascii_isupper(*text)) {
        choice.idea = find_idea(vocabulary, text);
        if (!choice.idea)
            return fail(error, ERROR_INPUT, "no idea is defined as %s", text);
    } else if (trait >= 0) {
        choice.trait = trait;
    } else if (!read_words(vocabulary, text, words, error)) {
        return FALSE;
    }
    if (words->len == 1) {
        g_array_append_vals(singles, words->data, 1);
        return TRUE;
    }
    choice.words = add_rows(vocabulary, TABLE_SPELLINGS, words->data, words->len);
    add_rows(vocabulary, TABLE_CHOICES, &choice, 1);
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
    guint first = vocabulary->arrays[TABLE_CHOICES]->len;
    g_autoptr(GArray) singles = g_array_new(FALSE, FALSE, sizeof(WordId));
    while (text)
        if (!read_choice(vocabulary, strsep(&text, "/"), singles, error))
            return FALSE;
    step->choices = rows_since(vocabulary, TABLE_CHOICES, first);
    step->words = add_rows(vocabulary, TABLE_SPELLINGS, singles->data, singles->len);
    return TRUE;
}

static gboolean read_phrase(Vocabulary *vocabulary, char *text, GError **error)
{
    guint first = vocabulary->arrays[TABLE_STEPS]->len;
    for (text = g_strstrip(text); text;) {
        char *written = strsep(&text, " ");
        Step step = {0};
        if (!*written)
            continue;
        if (!read_step(vocabulary, written, &step, error))
            return FALSE;
        add_rows(vocabulary, TABLE_STEPS, &step, 1);
    }
    Phrase phrase = {rows_since(vocabulary, TABLE_STEPS, first)};
    add_rows(vocabulary, TABLE_PHRASES, &phrase, 1);
    return phrase.steps.count > 0 || fail(error, ERROR_INPUT, "a phrase is empty");
}

typedef struct {
    OrderTables tables;
    Marks *beginnings;
    guint mark;
} Marking;

static gboolean mark_first_words(const Marking *marking, IdeaId idea);

static gboolean mark_first_words_of_step(const Marking *marking, const Step *step)
{
    const OrderTables *tables = &marking->tables;
    for_each_row(WordId, word, tables->spellings, step->words)
        marks_add(&marking->beginnings[*word], marking->mark);
    for_each_row(Choice, choice, tables->choices, step->choices) {
        if (choice->words.count > 0)
            marks_add(&marking->beginnings[tables->spellings[choice->words.first]], marking->mark);
        else if (!choice->idea || !mark_first_words(marking, choice->idea))
            return FALSE;
    }
    return TRUE;
}

static gboolean mark_first_words_of_phrase(const Marking *marking, const Phrase *phrase)
{
    for_each_row(Step, step, marking->tables.steps, phrase->steps) {
        if (step->kind == STEP_GAP ||
            (step->kind == STEP_CHOICE && !mark_first_words_of_step(marking, step)))
            return FALSE;
        if (step_is_required(step))
            return TRUE;
    }
    return FALSE;
}

/* FALSE if the idea can also begin with other words. */
static gboolean mark_first_words(const Marking *marking, IdeaId idea)
{
    for_each_row(Phrase, phrase, marking->tables.phrases, marking->tables.ideas[idea].phrases)
        if (!mark_first_words_of_phrase(marking, phrase))
            return FALSE;
    return TRUE;
}

/* A step goes on in the next line after a slash. */
static char *on_one_line(const char *text)
{
    GString *line = g_string_new(text);
    g_string_replace(line, "/\n", "/", 0);
    return g_strdelimit(g_string_free(line, FALSE), "\n\t", ' ');
}

IdeaId vocabulary_parse(Vocabulary *vocabulary, const char *phrases, GError **error)
{
    g_autofree char *copy = on_one_line(phrases);
    guint first = vocabulary->arrays[TABLE_PHRASES]->len;
    for (char *rest = copy; rest;)
        if (!read_phrase(vocabulary, strsep(&rest, ","), error))
            return 0;
    Idea idea = {rows_since(vocabulary, TABLE_PHRASES, first), .begins_anywhere = TRUE};
    return add_rows(vocabulary, TABLE_IDEAS, &idea, 1).first;
}

static guint32 add_text(Vocabulary *vocabulary, const char *text)
{
    return text ? add_rows(vocabulary, TABLE_TEXTS, text, (guint)strlen(text) + 1).first : 0;
}

gboolean vocabulary_define(Vocabulary *vocabulary, const char *name, const char *phrases,
                           const char *shape, GError **error)
{
    if (find_idea(vocabulary, name))
        return fail(error, ERROR_INPUT, "there is already an idea '%s'", name);
    IdeaId id = vocabulary_parse(vocabulary, phrases, error);
    if (!id)
        return FALSE;
    char *lower = g_ascii_strdown(name, -1);
    Idea *idea = &g_array_index(vocabulary->arrays[TABLE_IDEAS], Idea, id);
    idea->name = add_text(vocabulary, lower);
    idea->shape = add_text(vocabulary, shape);
    idea->mark = g_hash_table_size(vocabulary->ideas);
    Marking marking = {order_tables_of_arrays(vocabulary->arrays),
                       &g_array_index(vocabulary->arrays[TABLE_BEGINNINGS], Marks, 0), idea->mark};
    idea->begins_anywhere = !mark_first_words(&marking, id);
    g_hash_table_insert(vocabulary->ideas, lower, GUINT_TO_POINTER(id));
    return TRUE;
}

gboolean vocabulary_translate(Vocabulary *vocabulary, const char *english, const char *foreign,
                              GError **error)
{
    Lexeme lexeme;
    Lexer lexer = lexer_for(english);
    if (!lexer_next(&lexer, &lexeme))
        return TRUE;
    WordId meant = add_word(vocabulary, &lexeme, error);
    for (lexer = lexer_for(foreign); meant && lexer_next(&lexer, &lexeme);) {
        if (*slot_for(vocabulary, &lexeme))
            continue;
        WordId word = add_word(vocabulary, &lexeme, error);
        if (!word)
            return FALSE;
        word_at(vocabulary, word)->meaning.spelt = meant;
    }
    return meant != 0;
}

void vocabulary_link_stems(Vocabulary *vocabulary)
{
    Lexicon lexicon = order_tables_of_arrays(vocabulary->arrays).lexicon;
    for (guint id = FIRST_SPELT_WORD; id < lexicon.word_count; id++) {
        Meaning *meaning = &word_at(vocabulary, (WordId)id)->meaning;
        const char *letters = lexicon.words[meaning->spelt].letters;
        meaning->general = lexicon_stem(&lexicon, letters, strlen(letters));
    }
}
