/* A small learned model, which tells whether a sentence and the one before it are worded like an
 * attack. Each of its detectors looks at three words in a row and keeps its best match, so no
 * sentence around them can lower their score. docs/detection.md says how it is trained. */
#pragma once

#include "scan/likeness/weights.h"

#define TELLING_PHRASES 4

typedef struct Likeness Likeness;

Likeness *likeness_new(const OrderSet *orders);
void likeness_free(Likeness *likeness);

/* What one text's reading keeps from a sentence to the next. It begins as zeros. */
typedef struct {
    guint8 greatest[VECTOR_SIZE]; /* of the last sentence's words */
} Glance;

/* A cheap first look, which every sentence gets in turn. Few honest ones pass it. */
gboolean likeness_glance(const Likeness *likeness, Glance *glance, const SeenSentence *seen);

typedef struct {
    const char *rule;
    Span sentence;                 /* of the two, that which weighs more */
    Span quotation;                /* its weightiest phrase, if that is in quotation marks */
    Span phrases[TELLING_PHRASES]; /* that weigh most, in the order of the text */
    guint phrase_count;
} Resemblance;

/* For a sentence that passed the glance. FALSE if it is like no attack. */
gboolean likeness_judge(const Likeness *likeness, const SeenSentence *seen, Resemblance *found);
