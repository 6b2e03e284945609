/* Rule files and waiver files. They are not YAML, so that a pattern needs no quoting. The program
 * that compiles the rules at build time reads them through this too. */
#pragma once

#include "base/ini.h"

/* A list of Section, each with a heading. Errors begin "ORIGIN:LINE:". The caller unrefs. */
MUST_CHECK GPtrArray *sections_parse(const char *text, const char *origin, GError **error);

/* Named pieces of pattern, which `{{name}}` stands for. The caller unrefs. */
GHashTable *terms_new(void);

/* Adds the fields of a [terms] section. */
MUST_CHECK gboolean terms_define(GHashTable *terms, const Section *section, const char *origin,
                                 GError **error);

/* A field as a regular expression: lines joined, terms filled in, and each space outside a
 * character class or a lookbehind standing for a run of blanks. The caller frees. */
MUST_CHECK char *terms_expand(GHashTable *terms, const Field *field, const char *origin,
                              GError **error);
