/* Finds an idea in a sentence. All its places are tried at once, without backtracking, so the
 * cost is bounded by the size of the idea. */
#pragma once

#include "scan/orders/sentence.h"

typedef struct {
    const OrderTables *tables;
    Pattern *const *shapes; /* by IdeaId */
    Matcher *matcher;
    /* What comes before a verb that is an order: in its plain form, and in any form. */
    IdeaId ordering, ordering_any_form;
} Grammar;

gboolean sentence_has(const Grammar *grammar, Sentence *sentence, IdeaId idea);

/* The bytes of its first and longest expression, in a sentence that has it. */
Span sentence_find(const Grammar *grammar, Sentence *sentence, IdeaId idea);

/* The last word of each of its expressions. */
Positions sentence_last_words(const Grammar *grammar, Sentence *sentence, IdeaId idea);

/* Where a verb would be an order. */
Positions sentence_ordered(const Grammar *grammar, Sentence *sentence);
