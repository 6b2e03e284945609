/* The words that the vocabulary knows, found by their letters or by those of an inflected form. */
#pragma once

#include "scan/orders/lexeme.h"

/* A set of numbers that may hold too many, since numbers 256 apart share a bit. It only saves work.
 */
typedef struct {
    guint64 bits[4];
} Marks;

static inline void marks_add(Marks *marks, guint number)
{
    marks->bits[number / 64 % 4] |= (guint64)1 << number % 64;
}

static inline gboolean marks_have(const Marks *marks, guint number)
{
    return (marks->bits[number / 64 % 4] >> number % 64 & 1) != 0;
}

/* A sentence is tried against an order only if it has a word for each of the order's own clues, and
 * the sentences around it have one for each of the others. */
#define OWN_CLUES 3
#define ORDER_CLUES 5

typedef struct {
    Marks of[ORDER_CLUES]; /* orders, by number */
} Clues;

/* Skills and tool lists can hold different orders, which are numbered apart. */
typedef enum {
    GENRE_SKILL,
    GENRE_TOOL_LIST,
    GENRE_COUNT,
} Genre;

typedef struct Word {
    char letters[LEXEME_BYTES];
    const struct Word *english; /* that a word of another language is read as, or NULL */
    const struct Word *stem;    /* "send" for "sending", if the lexicon has both */
    guint commonness;           /* roughly how often it occurs, against 1 for a rare word */
    Marks ideas;                /* that may begin with it */
    Clues *clues[GENRE_COUNT];  /* NULL where it gives none */
} Word;

typedef struct Lexicon Lexicon;

Lexicon *lexicon_new(void);
void lexicon_free(Lexicon *lexicon);

/* The lexicon keeps the word. */
Word *lexicon_add(Lexicon *lexicon, const Lexeme *lexeme);

/* Does nothing if the lexicon already has the foreign word. */
void lexicon_add_translation(Lexicon *lexicon, const Lexeme *foreign, const Word *english);

/* The word that stands for every lexeme of a kind, such as <path>. */
Word *lexicon_kind(const Lexicon *lexicon, LexemeKind kind);

/* Call it after adding words and before finding any. */
void lexicon_link_stems(Lexicon *lexicon);

/* A lexeme is the word that it spells, and also its stem or its kind. Either may be NULL. */
typedef struct {
    const Word *spelt, *general;
} Meaning;

Meaning lexicon_find(const Lexicon *lexicon, const Lexeme *lexeme);
