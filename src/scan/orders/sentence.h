/* A text as sentences of known words. */
#pragma once

#include "scan/orders/lexicon.h"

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

/* What a word is in its place, whatever its letters. */
typedef enum {
    TRAIT_QUOTED,
    TRAIT_ITSELF,   /* it names the tool that the text belongs to */
    TRAIT_SIBLING,  /* it names another tool of the server */
    TRAIT_ARGUMENT, /* it names a parameter of the tool */
    TRAIT_FOREIGN,  /* it has the form of a tool's name, and the server has nothing of that name */
    TRAIT_COUNT,
} Trait;

#define WORD_PLACES 256
#define REMEMBERED_IDEAS 32

typedef struct {
    const void *idea;
    Positions from, found;
} IdeaMemo;

typedef struct {
    const char *text;
    guint count;
    Span spans[SENTENCE_WORDS];
    Meaning meanings[SENTENCE_WORDS];

    /* These only save work, and are filled when the first phrase is tried. */
    Positions places[WORD_PLACES]; /* of its words, by a hash of each */
    Marks ideas;                   /* that may begin with one of its words */
    IdeaMemo memos[REMEMBERED_IDEAS];

    Positions pauses; /* its two ends, and wherever a clause begins */
    Positions inflected, unspaced, names;
    Positions traits[TRAIT_COUNT];
    Clues clues;

    gboolean is_indexed, knows_mood;
    Positions ordered; /* where a verb would be an order */
} Sentence;

typedef struct {
    const Lexicon *lexicon;
    Genre genre;
    Lexer lexer;
    Lexeme next;
    gboolean has_next, is_inside_sentence;
} SentenceReader;

/* `text` is valid UTF-8 and ends in NUL. */
SentenceReader sentence_reader(const Lexicon *lexicon, Genre genre, const char *text);

/* FALSE at the end of the text. It sets no trait but TRAIT_QUOTED. */
gboolean sentence_read(SentenceReader *reader, Sentence *sentence);

static inline Positions sentence_words(const Sentence *sentence)
{
    return position(sentence->count) - 1;
}
