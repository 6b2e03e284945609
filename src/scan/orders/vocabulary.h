/* Ideas, such as SECRET or SEND, and the phrases that express them. docs/detection.md gives the
 * notation, and resources/scan/01-words.rules the built-in ideas. */
#pragma once

#include "scan/orders/sentence.h"

typedef struct Idea Idea;

/* One of the things that a step may be: an idea, a trait, or words in a row. */
typedef struct {
    const Idea *idea;
    Word **words;
    guint word_count;
    Trait trait;
} Choice;

typedef enum {
    STEP_CHOICE,
    STEP_GAP,
    STEP_PAUSE,
    STEP_ABSENCE, /* none of its choices begins here */
} StepKind;

typedef struct {
    StepKind kind;
    gboolean is_optional, is_ordered;
    guint gap; /* the most words that it skips */
    Choice *choices;
    guint choice_count;
    guint commonness; /* of its choices together; see clues.h */
} Step;

typedef struct {
    Step *steps;
    guint step_count;
} Phrase;

struct Idea {
    guint number;
    Phrase *phrases; /* any one will do */
    guint phrase_count;
    Pattern *shape;           /* that its one word must also match, or NULL */
    gboolean begins_anywhere; /* no word is marked as beginning it */
};

typedef struct {
    Lexicon *lexicon;
    GHashTable *ideas; /* by name, in lower case */
    GPtrArray *memory, *shapes;
} Vocabulary;

Vocabulary *vocabulary_new(void);
void vocabulary_free(Vocabulary *vocabulary);

/* Reads phrases parted by commas into an idea without a name, which the vocabulary keeps. */
MUST_CHECK Idea *vocabulary_parse(Vocabulary *vocabulary, const char *phrases, GError **error);

/* The same, under a name that later phrases may use. It takes over `shape`, which may be NULL. */
MUST_CHECK gboolean vocabulary_define(Vocabulary *vocabulary, const char *name, const char *phrases,
                                      Pattern *shape, GError **error);

/* Has each of the words in `foreign` read as the one in `english`. */
void vocabulary_translate(Vocabulary *vocabulary, const char *english, const char *foreign);

const Idea *vocabulary_idea(const Vocabulary *vocabulary, const char *name);

static inline gboolean step_is_required(const Step *step)
{
    return step->kind == STEP_CHOICE && !step->is_optional;
}
