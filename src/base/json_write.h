/* JSON text. Jansson's own writer prints 54.2 as 54.200000000000003 and has no canonical form. */
#pragma once

#include "base/json.h"

typedef enum {
    JSON_STYLE_COMPACT,   /* members in their own order; reads back with the same types */
    JSON_STYLE_PRETTY,    /* the same, indented */
    JSON_STYLE_CANONICAL, /* RFC 8785, for whatever is hashed or signed; 1.0 is written as 1 */
} JsonStyle;

/* NULL is written as null. */
void json_append(GString *out, const json_t *value, JsonStyle style);

/* The caller frees. */
char *json_write(const json_t *value, JsonStyle style);

/* For text that is written without making values first. NULL is written as null. */
void json_append_text(GString *out, const char *text);
void json_append_integer(GString *out, gint64 value);
