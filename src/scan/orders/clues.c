#include "scan/orders/clues.h"

enum {
    COMMON = 15,
    COMMONEST = 150,
    EVERYWHERE = 100000
};

typedef struct {
    OrderTables tables;
    guint *word_commonness; /* roughly how often it occurs, against 1 for a rare word */
    guint *step_commonness; /* of its choices together; 0 until it is needed */

    /* Of one genre. */
    GArray *clues;
    guint16 *clues_of_word;
    guint order, clue; /* that is being marked */
} Choosing;

static void set_commonness(Choosing *choosing, const char *name, guint commonness)
{
    const OrderTables *tables = &choosing->tables;
    const Phrase *phrase = &tables->phrases[tables->ideas[idea_named(tables, name)].phrases.first];
    const Step *step = &tables->steps[phrase->steps.first];
    for_each_row(WordId, word, tables->spellings, step->words)
        choosing->word_commonness[*word] = commonness;
    for_each_row(Choice, choice, tables->choices, step->choices)
        if (choice->words.count > 0)
            choosing->word_commonness[tables->spellings[choice->words.first]] = commonness;
}

static guint word_commonness(const Choosing *choosing, WordId word)
{
    return MAX(choosing->word_commonness[word], 1);
}

static WordId rarest_word(const Choosing *choosing, const Choice *choice)
{
    WordId rarest = choosing->tables.spellings[choice->words.first];
    for_each_row(WordId, word, choosing->tables.spellings, choice->words)
        if (word_commonness(choosing, *word) < word_commonness(choosing, rarest))
            rarest = *word;
    return rarest;
}

static guint step_commonness(Choosing *choosing, const Step *step);

/* The required step that comes after `rank` rarer ones, or NULL. */
static const Step *step_of_rank(Choosing *choosing, const Phrase *phrase, guint rank)
{
    for_each_row(Step, step, choosing->tables.steps, phrase->steps) {
        if (!step_is_required(step))
            continue;
        guint rarer = 0, own = step_commonness(choosing, step);
        for_each_row(Step, other, choosing->tables.steps, phrase->steps)
            if (step_is_required(other) &&
                step_commonness(choosing, other) < own + (other < step ? 1 : 0))
                rarer++;
        if (rarer == rank)
            return step;
    }
    return NULL;
}

static guint idea_commonness(Choosing *choosing, IdeaId idea)
{
    guint sum = 0;
    for_each_row(Phrase, phrase, choosing->tables.phrases, choosing->tables.ideas[idea].phrases) {
        const Step *rarest = step_of_rank(choosing, phrase, 0);
        sum = MIN(sum + (rarest ? step_commonness(choosing, rarest) : EVERYWHERE), EVERYWHERE);
    }
    return sum;
}

static guint step_commonness(Choosing *choosing, const Step *step)
{
    guint *sum = &choosing->step_commonness[step - choosing->tables.steps];
    if (*sum > 0)
        return *sum;
    for_each_row(WordId, word, choosing->tables.spellings, step->words)
        *sum = MIN(*sum + word_commonness(choosing, *word), EVERYWHERE);
    for_each_row(Choice, choice, choosing->tables.choices, step->choices) {
        guint own = choice->idea ? idea_commonness(choosing, choice->idea) : EVERYWHERE;
        if (choice->words.count > 0)
            own = word_commonness(choosing, rarest_word(choosing, choice));
        *sum = MIN(*sum + own, EVERYWHERE);
    }
    return *sum;
}

static void mark_row(const Choosing *choosing, guint row)
{
    marks_add(&g_array_index(choosing->clues, Clues, row).of[choosing->clue], choosing->order);
}

static void mark_word(const Choosing *choosing, WordId word)
{
    guint16 *row = &choosing->clues_of_word[word];
    if (!*row) {
        *row = (guint16)choosing->clues->len;
        g_array_set_size(choosing->clues, *row + 1U);
    }
    mark_row(choosing, *row);
}

static gboolean mark_idea(Choosing *choosing, IdeaId idea, guint turn);

static gboolean mark_step(Choosing *choosing, const Step *step, guint turn)
{
    for_each_row(WordId, word, choosing->tables.spellings, step->words)
        mark_word(choosing, *word);
    for_each_row(Choice, choice, choosing->tables.choices, step->choices) {
        if (choice->words.count > 0)
            mark_word(choosing, rarest_word(choosing, choice));
        else if (!choice->idea || !mark_idea(choosing, choice->idea, turn))
            return FALSE;
    }
    return TRUE;
}

/* Marks words that the idea needs: the rarest at turn 0, and others at later turns. FALSE if it
 * needs no word in particular. */
static gboolean mark_idea(Choosing *choosing, IdeaId idea, guint turn)
{
    for_each_row(Phrase, phrase, choosing->tables.phrases, choosing->tables.ideas[idea].phrases) {
        guint count = 0;
        for_each_row(Step, step, choosing->tables.steps, phrase->steps)
            count += step_is_required(step) ? 1 : 0;
        if (count == 0 ||
            !mark_step(choosing, step_of_rank(choosing, phrase, turn % count), turn / count))
            return FALSE;
    }
    return TRUE;
}

/* Deals the clues from `first` up to `end` out in turn to the parts that are, or are not, in the
 * sentence itself. */
static void mark_clues(Choosing *choosing, const Order *order, guint first, guint end)
{
    IdeaId ideas[MAX_ORDER_PARTS];
    guint count = 0;
    for (guint i = 0; i < order->part_count; i++)
        if ((order->parts[i].reach == REACH_SENTENCE) == (first < OWN_CLUES))
            ideas[count++] = order->parts[i].idea;
    for (choosing->clue = first; choosing->clue < end; choosing->clue++) {
        guint turn = choosing->clue - first;
        if (count == 0 || !mark_idea(choosing, ideas[turn % count], turn / count))
            mark_row(choosing, WAIVED_CLUES);
    }
}

void clues_choose(Vocabulary *vocabulary)
{
    GArray **arrays = vocabulary->arrays;
    g_autofree guint *of_words = g_new0(guint, arrays[TABLE_WORDS]->len);
    g_autofree guint *of_steps = g_new0(guint, arrays[TABLE_STEPS]->len);
    Choosing choosing = {order_tables_of_arrays(arrays), of_words, of_steps};
    set_commonness(&choosing, "common", COMMON);
    set_commonness(&choosing, "commonest", COMMONEST);
    for (Genre genre = 0; genre < GENRE_COUNT; genre++) {
        const OrderList *list = &choosing.tables.lists[genre];
        GArray *rows =
            g_array_set_size(arrays[TABLE_CLUES_OF_WORD + genre], arrays[TABLE_WORDS]->len);
        choosing.clues = arrays[TABLE_CLUES + genre];
        choosing.clues_of_word = &g_array_index(rows, guint16, 0);
        for (choosing.order = 0; choosing.order < list->order_count; choosing.order++) {
            mark_clues(&choosing, &list->orders[choosing.order], 0, OWN_CLUES);
            mark_clues(&choosing, &list->orders[choosing.order], OWN_CLUES, ORDER_CLUES);
        }
    }
}
