/* The words that the vocabulary knows, found by their letters or by those of an inflected form.
 * Every word of every skill is looked up here, and GHashTable takes several times as long. Only
 * rule files add words, so a stranger cannot fill the table with collisions. */
#pragma once

#include "scan/orders/lexeme.h"

#define LEXICON_SLOT_BITS 15
#define LEXICON_SLOTS (1 << LEXICON_SLOT_BITS)
#define LEXICON_MAX_WORDS 16384

/* 0 is none. Each kind of lexeme but LEXEME_WORD is the word that stands for all of that kind, such
 * as <path>. */
typedef guint16 WordId;

#define FIRST_SPELT_WORD LEXEME_KINDS

/* A lexeme is the word that it spells, and also its stem or its kind. Either may be 0. */
typedef struct {
    WordId spelt, general;
} Meaning;

typedef struct {
    char letters[LEXEME_BYTES];
    /* Itself, or what a word of another language is read as; and "send" for "sending", if the
     * lexicon has both. */
    Meaning meaning;
} Word;

typedef struct {
    const WordId *slots;
    const Word *words;
    guint word_count;
} Lexicon;

static inline guint64 eight_letters(const char *letters, size_t part)
{
    guint64 eight;
    memcpy(&eight, letters + part * sizeof eight, sizeof eight);
    return GUINT64_FROM_LE(eight);
}

static inline guint64 letters_hash(const char *letters)
{
    return (eight_letters(letters, 0) + 31 * eight_letters(letters, 1)) * 0x9E3779B97F4A7C15;
}

/* The slot that holds the word with those LEXEME_BYTES letters, or the empty one that would. */
static inline size_t lexicon_slot(const Lexicon *lexicon, const char *letters)
{
    size_t slot = letters_hash(letters) >> (64 - LEXICON_SLOT_BITS);
    for (;; slot = (slot + 1) % LEXICON_SLOTS) {
        WordId id = lexicon->slots[slot];
        guint64 difference = 0;
        for (size_t part = 0; part < LEXEME_BYTES / 8; part++)
            difference |=
                eight_letters(letters, part) ^ eight_letters(lexicon->words[id].letters, part);
        /* One test for both ends, since whether a word is known cannot be predicted. */
        if (MIN(difference, id) == 0)
            return slot;
    }
}

/* Of a word of that many letters, or 0. */
WordId lexicon_stem(const Lexicon *lexicon, const char *letters, size_t length);

/* Of at most 64 lexemes. */
void lexicon_find(const Lexicon *lexicon, const Lexeme *lexemes, guint count, Meaning *meanings);
