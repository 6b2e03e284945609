/* Reads a PCRE2 pattern an atom at a time: a character, an escape, a class or a group. */
#pragma once

#include <glib.h>

typedef struct {
    unsigned long minimum, maximum; /* G_MAXULONG for no bound */
} Repeat;

/* Just past the atom at `at`. */
const char *skip_atom(const char *at);

/* The quantifier at `*at`, which is moved past it; exactly once if there is none. */
Repeat read_repeat(const char **at);

gboolean is_lookaround(const char *atom);

/* Whether a dot, an escape or a class matches too many characters to list. */
gboolean is_open_ended(const char *atom);

/* Adds patterns over bytes that between them match whatever a character or a class does. */
void atom_spellings(const char *atom, GPtrArray *spellings);
