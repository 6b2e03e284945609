#include "scan/orders/phrases.h"

#define LONGEST_SHAPE_BYTES 1024

/* Each of these gives the places where its subject can end, if it begins at one of `from`. */
static Positions after_idea(const Grammar *grammar, Sentence *sentence, const Idea *idea,
                            Positions from);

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

static guint place_of(const Word *word)
{
    return (guint)((guintptr)word / sizeof(void *) * 0x9E3779B1 >> 16) % WORD_PLACES;
}

static void index_word(Sentence *sentence, const Word *word, guint at)
{
    if (!word)
        return;
    sentence->places[place_of(word)] |= position(at);
    for (guint i = 0; i < G_N_ELEMENTS(word->ideas.bits); i++)
        sentence->ideas.bits[i] |= word->ideas.bits[i];
}

static void index_sentence(Sentence *sentence)
{
    if (sentence->is_indexed)
        return;
    sentence->is_indexed = TRUE;
    memset(sentence->places, 0, offsetof(Sentence, pauses) - offsetof(Sentence, places));
    for (guint at = 0; at < sentence->count; at++) {
        index_word(sentence, sentence->meanings[at].spelt, at);
        index_word(sentence, sentence->meanings[at].general, at);
    }
}

static Positions after_word(const Sentence *sentence, const Word *word, Positions from)
{
    Positions found = 0;
    for (from &= sentence->places[place_of(word)]; from;) {
        guint at = positions_take(&from);
        if (sentence->meanings[at].spelt == word || sentence->meanings[at].general == word)
            found |= position(at + 1);
    }
    return found;
}

static Positions after_choice(const Grammar *grammar, Sentence *sentence, const Choice *choice,
                              Positions from)
{
    if (choice->idea)
        return after_idea(grammar, sentence, choice->idea, from);
    if (!choice->words)
        return (from & sentence->traits[choice->trait]) << 1;
    for (guint i = 0; i < choice->word_count && from; i++)
        from = after_word(sentence, choice->words[i], from);
    return from;
}

static Positions after_choices(const Grammar *grammar, Sentence *sentence, const Step *step,
                               Positions from)
{
    Positions found = 0;
    for (guint i = 0; i < step->choice_count; i++)
        found |= after_choice(grammar, sentence, &step->choices[i], from);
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

static gboolean may_begin(const Grammar *grammar, const Sentence *sentence, const Idea *idea,
                          guint at)
{
    Meaning meaning = sentence->meanings[at];
    if (!(meaning.spelt && marks_have(&meaning.spelt->ideas, idea->number)) &&
        !(meaning.general && marks_have(&meaning.general->ideas, idea->number)))
        return FALSE;
    Span word = sentence->spans[at];
    word.end = MIN(word.end, word.start + LONGEST_SHAPE_BYTES);
    while ((sentence->text[word.end] & 0xC0) == 0x80)
        word.end++;
    return !idea->shape || matcher_has(grammar->matcher, idea->shape, sentence->text, word);
}

static Positions after_idea(const Grammar *grammar, Sentence *sentence, const Idea *idea,
                            Positions from)
{
    if (!idea || !(idea->begins_anywhere || marks_have(&sentence->ideas, idea->number)))
        return 0;
    IdeaMemo *known = &sentence->memos[idea->number % REMEMBERED_IDEAS];
    if (known->idea == idea && known->from == from)
        return known->found;
    Positions asked = from;
    if (!idea->begins_anywhere) {
        Positions untried = from & sentence_words(sentence);
        for (from = 0; untried;) {
            guint at = positions_take(&untried);
            from |= (Positions)may_begin(grammar, sentence, idea, at) << at;
        }
    }
    Positions found = 0;
    for (guint i = 0; i < idea->phrase_count && from; i++) {
        const Phrase *phrase = &idea->phrases[i];
        Positions reached = from;
        for (guint j = 0; j < phrase->step_count && reached; j++)
            reached = after_step(grammar, sentence, &phrase->steps[j], reached);
        found |= reached;
    }
    *known = (IdeaMemo){idea, asked, found};
    return found;
}

gboolean sentence_has(const Grammar *grammar, Sentence *sentence, const Idea *idea)
{
    index_sentence(sentence);
    return after_idea(grammar, sentence, idea, sentence_words(sentence)) != 0;
}

Span sentence_find(const Grammar *grammar, Sentence *sentence, const Idea *idea)
{
    index_sentence(sentence);
    guint first = 0, last = sentence->count - 1;
    Positions ends = 0;
    while (!(ends = after_idea(grammar, sentence, idea, position(first))) && first < last)
        first++;
    while (last > first && !(ends & position(last + 1)))
        last--;
    return (Span){sentence->spans[first].start, sentence->spans[last].end};
}
