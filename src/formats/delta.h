/* A text as its difference from another: raw DEFLATE, with the other as the dictionary. */
#pragma once

#include <glib.h>

/* Holds zlib's tables, which cost more to make than a delta does. */
typedef struct DeltaMaker DeltaMaker;

DeltaMaker *delta_maker_new(void);
void delta_maker_free(DeltaMaker *maker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeltaMaker, delta_maker_free)

/* NULL when it would be longer than `most_bytes`. The caller unrefs. */
GBytes *delta_make(DeltaMaker *maker, const char *base, const char *text, size_t most_bytes);

/* NULL when the delta is damaged. The caller frees. */
char *delta_apply(const char *base, GBytes *delta);
