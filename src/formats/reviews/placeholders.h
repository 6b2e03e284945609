/* {{name}} in the files and templates that an operator writes. Substitution is made in one pass and
 * on values, never on JSON text, so what is put in is not read again and needs no escaping. */
#pragma once

#include "base/json.h"

/* Replaces each {{name}} that is a text in the object `values`, and leaves any other. The caller
 * frees. */
char *placeholders_fill_text(const char *text, const json_t *values);

/* A copy with every string filled. A string that is one placeholder and nothing else becomes that
 * value, whatever its type. The caller unrefs. */
json_t *placeholders_fill(const json_t *pattern, const json_t *values);

/* Whether any string in `pattern` holds {{name}}. */
gboolean placeholders_use(const json_t *pattern, const char *name);
