/* What the reader of orders knows of each word, as the model's input: the ideas that end with it,
 * its traits and its mood. The model must be trained again when this list changes. */
#pragma once

#include "scan/orders/orders.h"

#define MAX_MARKS 64
#define MARKED_IDEAS 48

typedef struct {
    IdeaId ids[MARKED_IDEAS];
} MarkedIdeas;

MarkedIdeas marked_ideas(const OrderSet *orders);

/* Gives each word a set of bits. */
void sentence_marks(const Grammar *grammar, const MarkedIdeas *ideas, Sentence *sentence,
                    guint64 marks[SENTENCE_WORDS]);
