/* Which words two texts share, in order. */
#pragma once

#include <glib.h>

typedef struct {
    const char *start;
    size_t length;
    guint64 hash;       /* equal for equal words */
    gboolean is_shared; /* the result */
} AlignedWord;

/* Marks the same sequence of words in both arrays. It is the longest such sequence when the texts
 * differ little, and otherwise a long one that is found in n log n time. */
void align_words(GArray *before, GArray *after);
