/* Picks words without which an order cannot be given, so that few sentences need a closer look.
 * The choice changes the time taken and nothing else. */
#pragma once

#include "scan/orders/vocabulary.h"

/* Fills the tables of clues, once every order is added. It learns from the ideas COMMON and
 * COMMONEST which words to pass over. */
void clues_choose(Vocabulary *vocabulary);
