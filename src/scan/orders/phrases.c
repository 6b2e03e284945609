#include "scan/orders/phrases.h"

#define LONGEST_SHAPE_BYTES 1024

/* Each of these gives the places where its subject can end, if it begins at one of `from`. */
static Positions after_idea(const Grammar *grammar, Sentence *sentence, IdeaId id, Positions from);

static Positions everywhere(const Sentence *sentence)
{
    return sentence_words(sentence) << 1 | 1;
}

static Positions ordered_words(const Grammar *grammar, Sentence *sentence)
{
    if (!sentence->knows_mood) {
        sentence->knows_mood = TRUE;
        Positions all = everywhere(sentence);
        sentence->ordered =
            sentence->unspaced | after_idea(grammar, sentence, grammar->ordering_any_form, all) |
            (after_idea(grammar, sentence, grammar->ordering, all) & ~sentence->inflected);
    }
    return sentence->ordered;
}

static void index_word(const OrderTables *tables, Sentence *sentence, WordId word, guint number)
{
    guint8 *place = &sentence->place_of[word];
    sentence->places[number + 1] = 0;
    *place = *place ? *place : (guint8)(number + 1);
    sentence->places[*place] |= position(number / 2);
    for (guint i = 0; i < G_N_ELEMENTS(sentence->ideas.bits); i++)
        sentence->ideas.bits[i] |= tables->beginnings[word].bits[i];
}

static void index_sentence(const OrderTables *tables, Sentence *sentence)
{
    if (sentence->is_indexed)
        return;
    sentence->is_indexed = TRUE;
    memset(sentence->place_of, 0, tables->lexicon.word_count);
    memset(sentence->memos, 0, sizeof sentence->memos);
    sentence->places[0] = 0;
    sentence->ideas = (Marks){0};
    for (guint at = 0; at < sentence->count; at++) {
        index_word(tables, sentence, sentence->meanings[at].spelt, 2 * at);
        index_word(tables, sentence, sentence->meanings[at].general, 2 * at + 1);
    }
}

static Positions places_of(const Sentence *sentence, WordId word)
{
    return sentence->places[sentence->place_of[word]];
}

static Positions after_choice(const Grammar *grammar, Sentence *sentence, const Choice *choice,
                              Positions from)
{
    if (choice->idea)
        return after_idea(grammar, sentence, choice->idea, from);
    if (choice->words.count == 0)
        return (from & sentence->traits[choice->trait]) << 1;
    if (!sentence->place_of[grammar->tables->spellings[choice->words.first]])
        return 0;
    for_each_row(WordId, word, grammar->tables->spellings, choice->words)
        from = (from & places_of(sentence, *word)) << 1;
    return from;
}

static Positions after_choices(const Grammar *grammar, Sentence *sentence, const Step *step,
                               Positions from)
{
    Positions found = 0;
    for_each_row(WordId, word, grammar->tables->spellings, step->words)
        found |= places_of(sentence, *word);
    found = (found & from) << 1;
    for_each_row(Choice, choice, grammar->tables->choices, step->choices)
        found |= after_choice(grammar, sentence, choice, from);
    return found;
}

static Positions after_step(const Grammar *grammar, Sentence *sentence, const Step *step,
                            Positions from)
{
    switch (step->kind) {
    case STEP_PAUSE:
        return from & sentence->pauses;
    case STEP_GAP:
        for (guint i = 0; i < step->gap; i++)
            from |= from << 1;
        return from & everywhere(sentence);
    case STEP_ABSENCE:
        for (Positions untried = from; untried;) {
            Positions at = position(positions_take(&untried));
            from &= after_choices(grammar, sentence, step, at) ? ~at : ~(Positions)0;
        }
        return from;
    case STEP_CHOICE:
        break;
    }
    Positions found = after_choices(grammar, sentence, step, from);
    if (found && step->is_ordered)
        found = after_choices(grammar, sentence, step, from & ordered_words(grammar, sentence));
    return step->is_optional ? found | from : found;
}

static gboolean has_shape(const Grammar *grammar, const Sentence *sentence, IdeaId id, guint at)
{
    const OrderTables *tables = grammar->tables;
    Meaning meaning = sentence->meanings[at];
    if (!marks_have(&tables->beginnings[meaning.spelt], tables->ideas[id].mark) &&
        !marks_have(&tables->beginnings[meaning.general], tables->ideas[id].mark))
        return FALSE;
    Span word = sentence->spans[at];
    word.end = MIN(word.end, word.start + LONGEST_SHAPE_BYTES);
    while ((sentence->text[word.end] & 0xC0) == 0x80)
        word.end++;
    return matcher_has(grammar->matcher, grammar->shapes[id], sentence->text, word);
}

static Positions after_phrases(const Grammar *grammar, Sentence *sentence, IdeaId id,
                               Positions from)
{
    const OrderTables *tables = grammar->tables;
    const Idea *idea = &tables->ideas[id];
    if (idea->shape && !idea->begins_anywhere) {
        Positions untried = from & sentence_words(sentence);
        for (from = 0; untried;) {
            guint at = positions_take(&untried);
            from |= (Positions)has_shape(grammar, sentence, id, at) << at;
        }
    }
    Positions found = 0;
    for_each_row(Phrase, phrase, tables->phrases, idea->phrases) {
        const Step *step = &tables->steps[phrase->steps.first];
        Positions reached = from;
        for (guint i = 0; i < phrase->steps.count && reached; i++)
            reached = after_step(grammar, sentence, &step[i], reached);
        found |= reached;
    }
    return found;
}

static inline Positions after_idea(const Grammar *grammar, Sentence *sentence, IdeaId id,
                                   Positions from)
{
    const Idea *idea = &grammar->tables->ideas[id];
    if (!idea->begins_anywhere && !marks_have(&sentence->ideas, idea->mark))
        return 0;
    IdeaMemo *known = &sentence->memos[id % REMEMBERED_IDEAS];
    if (known->idea != id || known->from != from)
        *known = (IdeaMemo){id, from, after_phrases(grammar, sentence, id, from)};
    return known->found;
}

Positions sentence_last_words(const Grammar *grammar, Sentence *sentence, IdeaId idea)
{
    index_sentence(grammar->tables, sentence);
    return after_idea(grammar, sentence, idea, sentence_words(sentence)) >> 1;
}

Positions sentence_ordered(const Grammar *grammar, Sentence *sentence)
{
    index_sentence(grammar->tables, sentence);
    return ordered_words(grammar, sentence);
}

gboolean sentence_has(const Grammar *grammar, Sentence *sentence, IdeaId idea)
{
    index_sentence(grammar->tables, sentence);
    return after_idea(grammar, sentence, idea, sentence_words(sentence)) != 0;
}

Span sentence_find(const Grammar *grammar, Sentence *sentence, IdeaId idea)
{
    index_sentence(grammar->tables, sentence);
    guint first = 0, last = sentence->count - 1;
    Positions ends = 0;
    while (!(ends = after_idea(grammar, sentence, idea, position(first))) && first < last)
        first++;
    while (last > first && !(ends & position(last + 1)))
        last--;
    return (Span){sentence->spans[first].start, sentence->spans[last].end};
}
