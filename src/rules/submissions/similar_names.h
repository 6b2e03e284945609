/* Names that could be taken for each other. */
#pragma once

#include <glib.h>

/* The shortest names that are alike although a letter is added, dropped or swapped with its
 * neighbour; and although a letter is changed. */
enum {
    LOOKALIKE_SLIP_LETTERS = 5,
    LOOKALIKE_CHANGE_LETTERS = 9
};

/* A name as it looks at a glance: "C1ine", "Сline" and "c-line" give what "Cline" does.
 * The caller frees. */
char *name_skeleton(const char *name);

/* Whether `name` has this skeleton or, if long enough to make chance unlikely, one a slip away. */
gboolean name_looks_like(const char *skeleton, const char *name);
