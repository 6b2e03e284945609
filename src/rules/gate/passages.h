/* Short hashes of a text's passages, from which its new words can be told without its old ones. A
 * passage is a few lines, and ends where its own content says, so an edit moves no other's bounds.
 */
#pragma once

#include <glib.h>

/* Eight characters for each. The caller frees. */
char *passages_hash(const char *text, size_t length);

typedef struct {
    size_t start, length;
    guint line;
} Passage;

/* Of Passage: those that `hashes` lacks, and those before which others were removed or moved. One
 * without length stands for a removal at the end. The caller unrefs. */
GArray *passages_changed(const char *hashes, const char *text, size_t length);
