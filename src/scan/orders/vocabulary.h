/* Reads ideas, such as SECRET or SEND, and the phrases that express them into tables.
 * docs/detection.md gives the notation, and resources/scan/01-words.rules the built-in ideas. */
#pragma once

#include "scan/orders/tables.h"

typedef struct {
    GArray *arrays[TABLE_COUNT];
    GHashTable *ideas; /* IdeaId by name, in lower case */
} Vocabulary;

Vocabulary *vocabulary_new(void);
void vocabulary_free(Vocabulary *vocabulary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vocabulary, vocabulary_free)

/* Reads phrases parted by commas into an idea without a name. 0 on failure. */
MUST_CHECK IdeaId vocabulary_parse(Vocabulary *vocabulary, const char *phrases, GError **error);

/* The same, under a name that later phrases may use. `shape` is a pattern, or NULL. */
MUST_CHECK gboolean vocabulary_define(Vocabulary *vocabulary, const char *name, const char *phrases,
                                      const char *shape, GError **error);

/* Has each of the words in `foreign` that is not yet known read as the one in `english`. */
MUST_CHECK gboolean vocabulary_translate(Vocabulary *vocabulary, const char *english,
                                         const char *foreign, GError **error);

/* Call it once, after the last word is added. */
void vocabulary_link_stems(Vocabulary *vocabulary);
