/* What a text tells the agent to do. An order is a few ideas that must all be there: an act with
 * its object, and perhaps a destination, secrecy or pressure, in the same sentence or close by.
 * No part of one can ask for a word to be absent from the sentence. */
#pragma once

#include "scan/document.h"
#include "scan/orders/origin.h"
#include "scan/orders/phrases.h"

/* How far `near:` and `before:` reach. */
#define NEAR_SENTENCES 3

typedef struct OrderSet OrderSet;

/* `tables` is what orders_compile() gave, or NULL for those of the built-in rules. */
OrderSet *order_set_new(GBytes *tables);
void order_set_free(OrderSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OrderSet, order_set_free)

Grammar order_set_grammar(const OrderSet *set, Matcher *matcher);

/* By its name in lower case; 0, which no sentence has, if there is none. The search is slow. */
IdeaId order_set_idea(const OrderSet *set, const char *name);

typedef struct {
    guint rule;             /* counting through all rule files */
    Span span;              /* of the order's first part */
    gboolean is_in_purpose; /* the origin's stated purpose accounts for it, or none is stated */
} FoundOrder;

typedef struct {
    const Grammar *grammar;
    Sentence *sentence, *before; /* the first has none before it */
    OrderSite site;
} SeenSentence;

typedef struct {
    /* Gives FALSE to end the search. `found` is NULL now and then, to show that time is passing. */
    gboolean (*order)(const FoundOrder *found, void *data);
    void (*sentence)(const SeenSentence *seen, void *data);
    void *data;
} Visitors;

/* `text` is valid UTF-8 and ends in NUL. The time taken is linear in its length. */
void orders_find(const OrderSet *set, Matcher *matcher, const Origin *origin, const char *text,
                 Visitors visitors);

/* Whether a skill's stated purpose has the idea. */
gboolean orders_purpose_has(const OrderSet *set, Matcher *matcher, const Origin *origin,
                            IdeaId idea);
