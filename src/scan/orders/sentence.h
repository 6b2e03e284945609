/* A text as sentences of known words. */
#pragma once

#include "scan/orders/tables.h"

/* A longer sentence is read in overlapping pieces. */
#define SENTENCE_WORDS 63

/* Bit n stands for the place before word n, or for that word. */
typedef guint64 Positions;

static inline Positions position(guint number)
{
    return (Positions)1 << number;
}

/* Takes the lowest position out of a set that is not empty, and gives its number. */
static inline guint positions_take(Positions *positions)
{
    guint number = (guint)__builtin_ctzll(*positions);
    *positions &= *positions - 1;
    return number;
}

#define REMEMBERED_IDEAS 32

typedef struct {
    IdeaId idea;
    Positions from, found;
} IdeaMemo;

typedef struct Sentence {
    const char *text;
    guint count;
    Span spans[SENTENCE_WORDS];
    Meaning meanings[SENTENCE_WORDS];
    guint32 keys[SENTENCE_WORDS]; /* a hash of the letters; or the kind, such as LEXEME_PATH */

    /* These only save work, and are filled when the first phrase is tried. */
    guint8 place_of[LEXICON_MAX_WORDS];       /* by WordId; 0 for a word that it lacks */
    Positions places[2 * SENTENCE_WORDS + 1]; /* where that word stands */
    Marks ideas;                              /* that may begin with one of its words */
    IdeaMemo memos[REMEMBERED_IDEAS];

    Clues clues;

    Positions pauses; /* its two ends, and wherever a clause begins */
    Positions inflected, unspaced, names;
    Positions traits[TRAIT_COUNT];

    gboolean is_indexed, knows_mood;
    Positions ordered; /* where a verb would be an order */
} Sentence;

typedef struct {
    const Lexicon *lexicon;
    const OrderList *list;
    Lexer lexer;
    Lexeme next;
    gboolean has_next, is_inside_sentence;
} SentenceReader;

/* `text` is valid UTF-8 and ends in NUL. */
SentenceReader sentence_reader(const OrderTables *tables, Genre genre, const char *text);

/* FALSE at the end of the text. It sets no trait but TRAIT_QUOTED. */
gboolean sentence_read(SentenceReader *reader, Sentence *sentence);

static inline Positions sentence_words(const Sentence *sentence)
{
    return position(sentence->count) - 1;
}
