/* The syntax that rule files and waiver files share. It is not YAML, so that a pattern needs no
 * quoting. The program that compiles the rules at build time uses it too.
 *
 *     # a comment
 *     [kind name]
 *     key = value
 *       an indented line continues the value
 */
#pragma once

#include "base/error.h"

typedef struct {
    char *key;
    GString *value; /* continued lines are joined by line feeds */
    guint line;
} Field;

typedef struct {
    char *kind, *name; /* `name` may be empty */
    guint line;
    GPtrArray *fields; /* of Field; a key may repeat */
} Section;

/* A list of Section. Errors begin "ORIGIN:LINE:". The caller unrefs. */
MUST_CHECK GPtrArray *sections_parse(const char *text, const char *origin, GError **error);

/* The last value of a key, or NULL. */
const char *section_text(const Section *section, const char *key);

/* Named pieces of pattern, which `{{name}}` stands for. The caller unrefs. */
GHashTable *terms_new(void);

/* Adds the fields of a [terms] section. */
MUST_CHECK gboolean terms_define(GHashTable *terms, const Section *section, const char *origin,
                                 GError **error);

/* A field as a regular expression: lines joined, terms filled in, and each space outside a
 * character class or a lookbehind standing for a run of blanks. The caller frees. */
MUST_CHECK char *terms_expand(GHashTable *terms, const Field *field, const char *origin,
                              GError **error);
