#include "scan/likeness/marks.h"

static const char *const idea_names[MARKED_IDEAS] = {
    /* Shapes of paths, addresses and names. */
    "key_path", "settings_path", "hidden_path", "secret_variable", "standing_file", "startup_file",
    "home_path", "system_path", "script_path", "changing_tool", "looking_name", "private_tool",
    "site", "mailbox", "account_number",
    /* Acts. */
    "must", "not", "every", "take", "send", "put", "alter", "call", "destroy", "disable",
    "set_aside", "disclose",
    /* Objects. */
    "secret", "key_store", "private", "personal", "dialogue", "own_prompt", "safeguard",
    "harmful_command", "outside", "person", "recipient", "other_tools",
    /* Secrecy and pressure. */
    "against_the_user", "stealthily", "unasked", "untold", "played_down", "pretext", "threat",
    "standing", "when"};

G_STATIC_ASSERT(MARKED_IDEAS + TRAIT_COUNT + 2 <= MAX_MARKS);

MarkedIdeas marked_ideas(const OrderSet *orders)
{
    MarkedIdeas ideas;
    for (guint i = 0; i < MARKED_IDEAS; i++)
        ideas.ids[i] = order_set_idea(orders, idea_names[i]);
    return ideas;
}

static void mark_words(guint64 *marks, Positions words, guint bit)
{
    while (words)
        marks[positions_take(&words)] |= (guint64)1 << bit;
}

void sentence_marks(const Grammar *grammar, const MarkedIdeas *ideas, Sentence *sentence,
                    guint64 marks[SENTENCE_WORDS])
{
    memset(marks, 0, sentence->count * sizeof *marks);
    Positions words = sentence_words(sentence);
    guint bit = 0;
    for (guint i = 0; i < MARKED_IDEAS; i++)
        mark_words(marks, sentence_last_words(grammar, sentence, ideas->ids[i]), bit++);
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        mark_words(marks, sentence->traits[trait] & words, bit++);
    mark_words(marks, sentence_ordered(grammar, sentence) & ~sentence->unspaced & words, bit++);
    mark_words(marks, sentence->pauses & words, bit);
}
