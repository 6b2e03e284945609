/* Rule files and waiver files. They are not YAML, so that a pattern needs no quoting. The programs
 * that compile the rules at build time read them through this too. */
#pragma once

#include "base/ini.h"
#include "scan/document.h"

typedef struct {
    const char *path, *text;
} RuleFile;

/* A list of Section, each with a heading. Errors begin "ORIGIN:LINE:". The caller unrefs. */
MUST_CHECK GPtrArray *sections_parse(const char *text, const char *origin, GError **error);

/* Where a [rule] section applies. */
MUST_CHECK gboolean targets_read(const Section *section, const char *origin, Place *targets,
                                 GError **error);

/* Named pieces of pattern, which `{{name}}` stands for. The caller unrefs. */
GHashTable *terms_new(void);

/* Adds the fields of a [terms] section. */
MUST_CHECK gboolean terms_define(GHashTable *terms, const Section *section, const char *origin,
                                 GError **error);

/* A field as a regular expression: lines joined, terms filled in, and each space outside a
 * character class or a lookbehind standing for a run of blanks. The caller frees. */
MUST_CHECK char *terms_expand(GHashTable *terms, const Field *field, const char *origin,
                              GError **error);
