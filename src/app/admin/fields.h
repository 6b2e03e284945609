/* What an action or a dispute takes, read alike from a form and from JSON. */
#pragma once

#include "base/json.h"

enum {
    LONGEST_FIELD_TEXT = 4000, /* in characters */
    LONGEST_FIELD_LIST = 200,
};

typedef enum {
    FIELD_TEXT,
    FIELD_NUMBER, /* whole, from 1 */
    FIELD_FLAG,
    FIELD_OBJECT, /* or its JSON text */
} FieldType;

typedef struct {
    const char *name;
    FieldType type;
    gboolean is_required;
    gboolean is_list; /* one value stands for a list of one */
    gboolean is_unlogged;
    int longest; /* of a text; LONGEST_FIELD_TEXT when 0 */
} Field;

/* The members of `given` in their types, texts trimmed, and without those that are blank. Any
 * member that is not one of the `fields`, which are ended by {0}, is refused. The caller unrefs. */
MUST_CHECK json_t *fields_read(const Field *fields, const json_t *given, GError **error);

/* [{name, type, list, required}]. The caller unrefs. */
json_t *fields_describe(const Field *fields);

/* A value for people to read; a list is joined by commas. The caller frees. */
char *field_value_text(const json_t *value);
