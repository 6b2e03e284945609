/* How two texts differ, word by word. Every byte that differs is in a removed or an added span,
 * however long: only unchanged text is ever left out. Time grows as n log n. */
#pragma once

#include <glib.h>

typedef enum {
    SPAN_SAME,
    SPAN_REMOVED,
    SPAN_ADDED,
    SPAN_ELIDED, /* unchanged, and too far from a change to be shown */
} SpanKind;

typedef struct {
    SpanKind kind;
    size_t start, length; /* bytes of the old text if removed, and otherwise of the new */
    size_t line;          /* where it begins in the new text, from 1 */
    char *text;           /* for showing, as base/visible_text.h writes it; "…" if elided */
} DiffSpan;

/* The DiffSpans in reading order, with each removal before its replacement; none exactly when the
 * texts are equal. NULL counts as empty. The caller unrefs. */
GArray *word_diff(const char *before, const char *after);

/* One line that is safe at a terminal: `… reads [-a file-]{+any file+} and …`. The caller frees. */
char *word_diff_text(const GArray *spans);

/* The same for a text of many lines, such as a script: a line for each line that changed, as
 * `12: curl [-a.example-]{+b.example+}`. The caller frees with g_strfreev. */
GStrv word_diff_lines(const GArray *spans);
