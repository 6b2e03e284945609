/* Our types as GVariants and back. A result is a floating reference unless it says otherwise. */
#pragma once

#include "base/json.h"

/* An "ay". */
GVariant *variant_of_bytes(const void *bytes, size_t length);
GVariant *variant_of_gbytes(GBytes *bytes);

/* An "ms". Invalid UTF-8 is replaced. */
GVariant *variant_of_text(const char *text);

/* An "s". */
GVariant *variant_of_json(const json_t *value);

/* The "ay" at that place in a tuple, never with NULL for its data. The caller unrefs. */
GBytes *variant_bytes_at(GVariant *tuple, size_t place);

/* The same, for a path or other text that need not be UTF-8. The caller frees. */
char *variant_path_at(GVariant *tuple, size_t place);

static inline GVariant *variant_of_path(const char *path)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, path, strlen(path), 1);
}
