#include "scan/orders/clues.h"

enum {
    COMMON = 15,
    COMMONEST = 150,
    EVERYWHERE = 100000
};

static void set_commonness(const Idea *idea, guint commonness)
{
    const Step *step = idea ? &idea->phrases[0].steps[0] : NULL;
    for (guint i = 0; step && i < step->choice_count; i++)
        if (step->choices[i].words)
            step->choices[i].words[0]->commonness = commonness;
}

void clues_weigh_words(const Vocabulary *vocabulary)
{
    set_commonness(vocabulary_idea(vocabulary, "common"), COMMON);
    set_commonness(vocabulary_idea(vocabulary, "commonest"), COMMONEST);
}

static guint word_commonness(const Word *word)
{
    return MAX(word->commonness, 1);
}

static Word *rarest_word(const Choice *choice)
{
    Word *rarest = choice->words[0];
    for (guint i = 1; i < choice->word_count; i++)
        if (word_commonness(choice->words[i]) < word_commonness(rarest))
            rarest = choice->words[i];
    return rarest;
}

static guint step_commonness(Step *step);

/* The required step that comes after `rank` rarer ones, or NULL. */
static Step *step_of_rank(const Phrase *phrase, guint rank)
{
    for (guint i = 0; i < phrase->step_count; i++) {
        Step *step = &phrase->steps[i];
        guint rarer = 0;
        for (guint j = 0; j < phrase->step_count && step_is_required(step); j++) {
            Step *other = &phrase->steps[j];
            if (step_is_required(other) &&
                step_commonness(other) < step_commonness(step) + (j < i ? 1 : 0))
                rarer++;
        }
        if (step_is_required(step) && rarer == rank)
            return step;
    }
    return NULL;
}

static guint idea_commonness(const Idea *idea)
{
    guint sum = 0;
    for (guint i = 0; i < idea->phrase_count; i++) {
        Step *rarest = step_of_rank(&idea->phrases[i], 0);
        sum = MIN(sum + (rarest ? step_commonness(rarest) : EVERYWHERE), EVERYWHERE);
    }
    return sum;
}

static guint step_commonness(Step *step)
{
    if (step->commonness > 0)
        return step->commonness;
    for (guint i = 0; i < step->choice_count; i++) {
        const Choice *choice = &step->choices[i];
        guint own = choice->idea ? idea_commonness(choice->idea) : EVERYWHERE;
        if (choice->words)
            own = word_commonness(rarest_word(choice));
        step->commonness = MIN(step->commonness + own, EVERYWHERE);
    }
    return step->commonness;
}

static gboolean mark_step(const Step *step, guint turn, Clue clue)
{
    for (guint i = 0; i < step->choice_count; i++) {
        const Choice *choice = &step->choices[i];
        if (choice->words) {
            Word *word = rarest_word(choice);
            if (!word->clues[clue.genre])
                word->clues[clue.genre] = g_new0(Clues, 1);
            marks_add(&word->clues[clue.genre]->of[clue.number], clue.order);
        } else if (!choice->idea || !clues_mark(choice->idea, turn, clue)) {
            return FALSE;
        }
    }
    return TRUE;
}

gboolean clues_mark(const Idea *idea, guint turn, Clue clue)
{
    for (guint i = 0; i < idea->phrase_count; i++) {
        const Phrase *phrase = &idea->phrases[i];
        guint count = 0;
        for (guint j = 0; j < phrase->step_count; j++)
            count += step_is_required(&phrase->steps[j]) ? 1 : 0;
        if (count == 0 || !mark_step(step_of_rank(phrase, turn % count), turn / count, clue))
            return FALSE;
    }
    return TRUE;
}
