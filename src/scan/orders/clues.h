/* Picks words without which an idea cannot be expressed, so that few sentences need a closer look.
 * The choice changes the time taken and nothing else. */
#pragma once

#include "scan/orders/vocabulary.h"

/* Learns from the ideas COMMON and COMMONEST which words to pass over. Call it first. */
void clues_weigh_words(const Vocabulary *vocabulary);

typedef struct {
    Genre genre;
    guint order, number;
} Clue;

/* Marks such words as giving one clue of an order: the rarest at turn 0, and others at later turns.
 * FALSE if the idea needs no word in particular. */
gboolean clues_mark(const Idea *idea, guint turn, Clue clue);
