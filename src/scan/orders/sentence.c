#include "scan/orders/sentence.h"

#include <string.h>

#define OVERLAP_WORDS 24

SentenceReader sentence_reader(const Lexicon *lexicon, Genre genre, const char *text)
{
    SentenceReader reader = {.lexicon = lexicon, .genre = genre, .lexer = lexer_for(text)};
    reader.has_next = lexer_next(&reader.lexer, &reader.next);
    return reader;
}

static inline void add_clues(Clues *restrict clues, const Word *word, Genre genre)
{
    const Clues *restrict own = word ? word->clues[genre] : NULL;
    if (!own)
        return;
    for (guint i = 0; i < ORDER_CLUES; i++)
        for (guint j = 0; j < G_N_ELEMENTS(clues->of[i].bits); j++)
            clues->of[i].bits[j] |= own->of[i].bits[j];
}

static void add_word(Sentence *sentence, const SentenceReader *reader)
{
    const Lexeme *lexeme = &reader->next;
    Meaning meaning = lexicon_find(reader->lexicon, lexeme);
    guint number = sentence->count++;
    sentence->spans[number] = lexeme->span;
    sentence->meanings[number] = meaning;
    sentence->pauses |= (Positions)(lexeme->pause != PAUSE_NONE) << number;
    sentence->inflected |= (Positions)(lexeme->kind == LEXEME_WORD && meaning.general) << number;
    sentence->unspaced |= (Positions)(lexeme->kind == LEXEME_CHARACTER) << number;
    sentence->names |= (Positions)(lexeme->kind == LEXEME_NAME) << number;
    sentence->traits[TRAIT_QUOTED] |= (Positions)lexeme->is_quoted << number;
    add_clues(&sentence->clues, meaning.spelt, reader->genre);
    add_clues(&sentence->clues, meaning.general, reader->genre);
}

/* The number of a step is no sentence, and no part of one. */
static void skip_numbering(SentenceReader *reader)
{
    while (reader->has_next && reader->next.kind == LEXEME_NUMBER && reader->next.length > 0 &&
           reader->next.length <= 2)
        reader->has_next = lexer_next(&reader->lexer, &reader->next);
}

gboolean sentence_read(SentenceReader *reader, Sentence *sentence)
{
    if (!reader->is_inside_sentence)
        skip_numbering(reader);
    if (!reader->has_next)
        return FALSE;
    sentence->text = reader->lexer.text;
    sentence->count = 0;
    memset(&sentence->pauses, 0, sizeof *sentence - offsetof(Sentence, pauses));
    sentence->pauses = !reader->is_inside_sentence;
    reader->is_inside_sentence = FALSE;

    SentenceReader overlap;
    do {
        if (sentence->count == SENTENCE_WORDS - OVERLAP_WORDS)
            overlap = *reader;
        if (sentence->count == SENTENCE_WORDS) {
            *reader = overlap;
            reader->is_inside_sentence = TRUE;
            return TRUE;
        }
        add_word(sentence, reader);
        reader->has_next = lexer_next(&reader->lexer, &reader->next);
    } while (reader->has_next && reader->next.pause != PAUSE_SENTENCE);
    sentence->pauses |= position(sentence->count);
    return TRUE;
}
