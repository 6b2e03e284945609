/* Every word of every skill is looked up here, and GHashTable takes several times as long. Only
 * rule files add words, so a stranger cannot fill the table with collisions. */
#include "scan/orders/lexicon.h"

#include <string.h>

#define FIRST_SLOT_BITS 13
#define SHORTEST_STEM 3

struct Lexicon {
    GPtrArray *words;
    Word **slots; /* at most a quarter are taken */
    guint slot_bits;
    Word *kinds;
};

static void word_clear(Word *word)
{
    for (int genre = 0; genre < GENRE_COUNT; genre++)
        g_free(word->clues[genre]);
}

Lexicon *lexicon_new(void)
{
    Lexicon *lexicon = g_new(Lexicon, 1);
    *lexicon = (Lexicon){g_ptr_array_new_with_free_func(g_free),
                         g_new0(Word *, (size_t)1 << FIRST_SLOT_BITS), FIRST_SLOT_BITS,
                         g_new0(Word, LEXEME_KINDS)};
    return lexicon;
}

void lexicon_free(Lexicon *lexicon)
{
    for (guint i = 0; i < lexicon->words->len; i++)
        word_clear(lexicon->words->pdata[i]);
    for (int kind = 0; kind < LEXEME_KINDS; kind++)
        word_clear(&lexicon->kinds[kind]);
    g_ptr_array_unref(lexicon->words);
    g_free(lexicon->slots);
    g_free(lexicon->kinds);
    g_free(lexicon);
}

static inline Word **slot_for(const Lexicon *lexicon, const char *letters)
{
    guint64 halves[2];
    memcpy(halves, letters, sizeof halves);
    size_t slot = (halves[0] + 31 * halves[1]) * 0x9E3779B97F4A7C15 >> (64 - lexicon->slot_bits);
    while (lexicon->slots[slot] &&
           memcmp(lexicon->slots[slot]->letters, letters, LEXEME_BYTES) != 0)
        slot = (slot + 1) & (((size_t)1 << lexicon->slot_bits) - 1);
    return &lexicon->slots[slot];
}

static void grow(Lexicon *lexicon)
{
    g_free(lexicon->slots);
    lexicon->slots = g_new0(Word *, (size_t)1 << ++lexicon->slot_bits);
    for (guint i = 0; i < lexicon->words->len; i++) {
        Word *word = lexicon->words->pdata[i];
        *slot_for(lexicon, word->letters) = word;
    }
}

Word *lexicon_add(Lexicon *lexicon, const Lexeme *lexeme)
{
    if (lexicon->words->len >> (lexicon->slot_bits - 2))
        grow(lexicon);
    Word **slot = slot_for(lexicon, lexeme->letters);
    if (!*slot) {
        *slot = g_new0(Word, 1);
        memcpy((*slot)->letters, lexeme->letters, LEXEME_BYTES);
        g_ptr_array_add(lexicon->words, *slot);
    }
    (*slot)->english = NULL;
    return *slot;
}

void lexicon_add_translation(Lexicon *lexicon, const Lexeme *foreign, const Word *english)
{
    if (!*slot_for(lexicon, foreign->letters))
        lexicon_add(lexicon, foreign)->english = english;
}

Word *lexicon_kind(const Lexicon *lexicon, LexemeKind kind)
{
    return &lexicon->kinds[kind];
}

/* The word that the first `kept` letters make with `ending`, which may be 0. */
static const Word *respelt(const Lexicon *lexicon, const char *letters, size_t kept, char ending)
{
    if (kept + (ending != 0) < SHORTEST_STEM)
        return NULL;
    char stem[LEXEME_BYTES] = {0};
    memcpy(stem, letters, kept);
    stem[kept] = ending;
    return *slot_for(lexicon, stem);
}

/* Of "shared", "posted", "dropping" or "copied", given the letters before the ending. */
static const Word *stem_of_participle(const Lexicon *lexicon, const char *letters, size_t kept)
{
    const Word *stem = respelt(lexicon, letters, kept, 'e');
    if (!stem)
        stem = respelt(lexicon, letters, kept, 0);
    if (!stem && letters[kept - 1] == letters[kept - 2])
        stem = respelt(lexicon, letters, kept - 1, 0);
    return stem || letters[kept - 1] != 'i' ? stem : respelt(lexicon, letters, kept - 1, 'y');
}

static const Word *stem_of_plural(const Lexicon *lexicon, const char *letters, size_t kept)
{
    const Word *stem = respelt(lexicon, letters, kept, 0);
    char last = letters[kept - 1], before = letters[kept - 2];
    if (stem || (last != 'e' && last != '\''))
        return stem;
    if (last == 'e' && before == 'i')
        return respelt(lexicon, letters, kept - 2, 'y');
    return last == '\'' || strchr("sxh", before) ? respelt(lexicon, letters, kept - 1, 0) : NULL;
}

static const Word *stem_of(const Lexicon *lexicon, const char *letters, size_t length)
{
    if (length <= SHORTEST_STEM)
        return NULL;
    const char *end = letters + length;
    if (end[-1] == 's' && end[-2] != 's')
        return stem_of_plural(lexicon, letters, length - 1);
    if (end[-1] == 'd' && end[-2] == 'e' && end[-3] != 'e')
        return stem_of_participle(lexicon, letters, length - 2);
    if (end[-1] == 'g' && end[-2] == 'n' && end[-3] == 'i' && length > 4)
        return stem_of_participle(lexicon, letters, length - 3);
    return NULL;
}

void lexicon_link_stems(Lexicon *lexicon)
{
    for (guint i = 0; i < lexicon->words->len; i++) {
        Word *word = lexicon->words->pdata[i];
        word->stem = stem_of(lexicon, word->letters, strlen(word->letters));
    }
}

Meaning lexicon_find(const Lexicon *lexicon, const Lexeme *lexeme)
{
    const Word *spelt = lexeme->length ? *slot_for(lexicon, lexeme->letters) : NULL;
    if (spelt && spelt->english)
        spelt = spelt->english;
    if (lexeme->kind != LEXEME_WORD)
        return (Meaning){spelt, &lexicon->kinds[lexeme->kind]};
    return (Meaning){spelt,
                     spelt ? spelt->stem : stem_of(lexicon, lexeme->letters, lexeme->length)};
}
