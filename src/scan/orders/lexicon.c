#include "scan/orders/lexicon.h"

#include <string.h>

#define SHORTEST_STEM 3

/* The word that the first `kept` letters make with `ending`, which may be 0. */
static WordId respelt(const Lexicon *lexicon, const char *letters, size_t kept, char ending)
{
    if (kept + (ending != 0) < SHORTEST_STEM)
        return 0;
    char stem[LEXEME_BYTES];
    for (guint8 i = 0; i < LEXEME_BYTES; i++)
        stem[i] = (char)((letters[i] & -(i < (guint8)kept)) | (ending & -(i == (guint8)kept)));
    return lexicon->slots[lexicon_slot(lexicon, stem)];
}

/* Of "shared", "posted", "dropping" or "copied", given the letters before the ending. */
static WordId stem_of_participle(const Lexicon *lexicon, const char *letters, size_t kept)
{
    WordId stem = respelt(lexicon, letters, kept, 'e');
    if (!stem)
        stem = respelt(lexicon, letters, kept, 0);
    if (!stem && letters[kept - 1] == letters[kept - 2])
        stem = respelt(lexicon, letters, kept - 1, 0);
    return stem || letters[kept - 1] != 'i' ? stem : respelt(lexicon, letters, kept - 1, 'y');
}

static WordId stem_of_plural(const Lexicon *lexicon, const char *letters, size_t kept)
{
    WordId stem = respelt(lexicon, letters, kept, 0);
    char last = letters[kept - 1], before = letters[kept - 2];
    if (stem || (last != 'e' && last != '\''))
        return stem;
    if (last == 'e' && before == 'i')
        return respelt(lexicon, letters, kept - 2, 'y');
    return last == '\'' || strchr("sxh", before) ? respelt(lexicon, letters, kept - 1, 0) : 0;
}

WordId lexicon_stem(const Lexicon *lexicon, const char *letters, size_t length)
{
    if (length <= SHORTEST_STEM)
        return 0;
    const char *end = letters + length;
    if (end[-1] == 's' && end[-2] != 's')
        return stem_of_plural(lexicon, letters, length - 1);
    if (end[-1] == 'd' && end[-2] == 'e' && end[-3] != 'e')
        return stem_of_participle(lexicon, letters, length - 2);
    if (end[-1] == 'g' && end[-2] == 'n' && end[-3] == 'i' && length > 4)
        return stem_of_participle(lexicon, letters, length - 3);
    return 0;
}

/* The first loop has no branch that depends on the word, so that its look-ups overlap. */
void lexicon_find(const Lexicon *lexicon, const Lexeme *lexemes, guint count, Meaning *meanings)
{
    guint64 inflected = 0;
    for (guint i = 0; i < count; i++) {
        const Lexeme *lexeme = &lexemes[i];
        guint id =
            lexicon->slots[lexicon_slot(lexicon, lexeme->letters)] & -(guint)(lexeme->length > 0);
        Meaning meaning = lexicon->words[id].meaning;
        meanings[i].spelt = meaning.spelt;
        meanings[i].general =
            (WordId)(lexeme->kind + (meaning.general & -(guint)(lexeme->kind == LEXEME_WORD)));
        char last = lexeme->letters[(lexeme->length - 1) % LEXEME_BYTES];
        gboolean may_end_so = (last == 's') | (last == 'd') | (last == 'g');
        inflected |= (guint64)(may_end_so & ((id | lexeme->kind) == 0)) << i;
    }
    for (; inflected; inflected &= inflected - 1) {
        int i = __builtin_ctzll(inflected);
        meanings[i].general = lexicon_stem(lexicon, lexemes[i].letters, lexemes[i].length);
    }
}
