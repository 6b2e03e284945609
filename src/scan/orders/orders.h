/* What a text tells the agent to do. An order is a few ideas that must all be there: an act with
 * its object, and perhaps a destination, secrecy or pressure, in the same sentence or close by.
 * No part of one can ask for a word to be absent from the sentence. */
#pragma once

#include "scan/document.h"
#include "scan/orders/origin.h"
#include "scan/orders/vocabulary.h"

/* How far `near:` and `before:` reach. */
#define NEAR_SENTENCES 3

typedef struct OrderSet OrderSet;

OrderSet *order_set_new(void);
void order_set_free(OrderSet *set);

Vocabulary *order_set_vocabulary(OrderSet *set);

/* Adds an order as a rule file writes it. `rule` comes back with whatever it finds. */
MUST_CHECK gboolean order_set_add(OrderSet *set, const char *written, const void *rule,
                                  Place targets, GError **error);

/* Call it once, after adding every word and order and before reading a text. */
void order_set_prepare(OrderSet *set);

typedef struct {
    const void *rule;
    Span span;              /* of the order's first part */
    gboolean is_in_purpose; /* the origin's stated purpose accounts for it, or none is stated */
} FoundOrder;

/* Gives FALSE to end the search. `found` is NULL now and then, to show that time is passing. */
typedef gboolean (*OrderVisitor)(const FoundOrder *found, void *data);

/* `text` is valid UTF-8 and ends in NUL. The time taken is linear in its length. */
void orders_find(const OrderSet *set, Matcher *matcher, const Origin *origin, const char *text,
                 OrderVisitor visit, void *data);

/* Whether a skill's stated purpose has the idea of that name. */
gboolean orders_purpose_has(const OrderSet *set, Matcher *matcher, const Origin *origin,
                            const char *idea);
