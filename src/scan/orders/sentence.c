#include "scan/orders/sentence.h"

#include <string.h>

#define OVERLAP_WORDS 24

SentenceReader sentence_reader(const OrderTables *tables, Genre genre, const char *text)
{
    SentenceReader reader = {&tables->lexicon, &tables->lists[genre], lexer_for(text)};
    reader.has_next = lexer_next(&reader.lexer, &reader.next);
    return reader;
}

static void gather_clues(Sentence *sentence, const OrderList *list)
{
    /* The rows are listed first, since whether a word has one cannot be predicted. */
    guint16 rows[2 * SENTENCE_WORDS + 1];
    guint count = 0;
    for (guint at = 0; at < sentence->count; at++) {
        rows[count] = list->clues_of_word[sentence->meanings[at].spelt];
        count += rows[count] != 0;
        rows[count] = list->clues_of_word[sentence->meanings[at].general];
        count += rows[count] != 0;
    }
    Clues all = list->clues[WAIVED_CLUES];
    for (guint row = 0; row < count; row++) {
        const Clues *own = &list->clues[rows[row]];
#pragma GCC unroll 8
        for (guint i = 0; i < ORDER_CLUES; i++)
#pragma GCC unroll 4
            for (guint j = 0; j < G_N_ELEMENTS(all.of[i].bits); j++)
                all.of[i].bits[j] |= own->of[i].bits[j];
    }
    sentence->clues = all;
}

static void take_words(Sentence *sentence, const SentenceReader *reader, const Lexeme *lexemes)
{
    lexicon_find(reader->lexicon, lexemes, sentence->count, sentence->meanings);
    gather_clues(sentence, reader->list);
    for (guint at = 0; at < sentence->count; at++) {
        const Lexeme *lexeme = &lexemes[at];
        sentence->spans[at] = lexeme->span;
        guint32 hash = (guint32)(letters_hash(lexeme->letters) >> 32);
        sentence->keys[at] = lexeme->kind > LEXEME_CHARACTER ? lexeme->kind : hash;
        sentence->pauses |= (Positions)(lexeme->pause != PAUSE_NONE) << at;
        sentence->inflected |= (Positions)(sentence->meanings[at].general >= FIRST_SPELT_WORD)
                               << at;
        sentence->unspaced |= (Positions)(lexeme->kind == LEXEME_CHARACTER) << at;
        sentence->names |= (Positions)(lexeme->kind == LEXEME_NAME) << at;
        sentence->traits[TRAIT_QUOTED] |= (Positions)lexeme->is_quoted << at;
    }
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
    memset(&sentence->pauses, 0, sizeof *sentence - offsetof(Sentence, pauses));
    sentence->pauses = !reader->is_inside_sentence;

    Lexeme lexemes[SENTENCE_WORDS + 1];
    lexemes[0] = reader->next;
    Lexer overlap = reader->lexer;
    guint count = 1;
    for (; (reader->has_next = lexer_next(&reader->lexer, &lexemes[count])) &&
           lexemes[count].pause != PAUSE_SENTENCE && count < SENTENCE_WORDS;
         count++)
        if (count == SENTENCE_WORDS - OVERLAP_WORDS)
            overlap = reader->lexer;

    reader->is_inside_sentence = reader->has_next && lexemes[count].pause != PAUSE_SENTENCE;
    if (reader->is_inside_sentence) {
        reader->lexer = overlap;
        reader->next = lexemes[SENTENCE_WORDS - OVERLAP_WORDS];
    } else {
        sentence->pauses |= position(count);
        reader->next = lexemes[reader->has_next ? count : 0];
    }
    sentence->count = count;
    take_words(sentence, reader, lexemes);
    return TRUE;
}
