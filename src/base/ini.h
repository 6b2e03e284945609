/* The syntax of settings, policies, scan rules and waivers. GKeyFile would do, but its errors name
 * no line, and it refuses `;` comments and repeated headings.
 *
 *     # a comment
 *     [kind name]
 *     key = value
 */
#pragma once

#include "base/error.h"

typedef enum {
    INI_PLAIN,    /* each line stands alone, and `key: value` will do */
    INI_PATTERNS, /* a further indented line continues a value, and only ASCII blanks are trimmed */
} IniStyle;

typedef struct {
    char *key;      /* in lower case */
    GString *value; /* as written; continued lines are joined by line feeds */
    guint line;
} Field;

typedef struct {
    char *heading;     /* between the brackets; NULL for the fields before the first heading */
    char *kind, *name; /* its first word in lower case, and the rest; either may be empty */
    guint line;
    GPtrArray *fields; /* of Field; a key may repeat */
} Section;

/* A list of Section, from UTF-8. On failure `*line` is the one at fault. The caller unrefs. */
MUST_CHECK GPtrArray *ini_parse(const char *text, IniStyle style, guint *line, GError **error);

/* The last value of a key, or NULL. */
const char *section_text(const Section *section, const char *key);

/* Without the quotes around it and the comment after it. The caller frees. */
char *ini_bare(const char *value);

/* Without the quotes around it, for prose such as "see ticket #12". The caller frees. */
char *ini_unquote(const char *value);
