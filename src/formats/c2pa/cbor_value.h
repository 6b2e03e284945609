/* Short ways to read and write CBOR with libcbor. */
#pragma once

#include "formats/c2pa/slice.h"

#include <cbor.h>

typedef cbor_item_t Cbor;

/* NULL when `bytes` is not exactly one item of a sane size. The caller frees. */
Cbor *cbor_value_parse(Slice bytes);
void cbor_value_free(Cbor *value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cbor, cbor_value_free)

/* Readers accept NULL, and give nothing for a value of another type. Results are borrowed. */
const Cbor *cbor_value_member(const Cbor *map, const char *key);
const Cbor *cbor_value_numbered(const Cbor *map, gint64 key);
size_t cbor_value_count(const Cbor *array);
const Cbor *cbor_value_at(const Cbor *array, size_t index);
gint64 cbor_value_integer(const Cbor *value, gint64 fallback);
Slice cbor_value_bytes(const Cbor *value);

/* Valid UTF-8, or NULL. The caller frees. */
char *cbor_value_text(const Cbor *value);

/* A map or an array is followed by its members. */
void cbor_put_map(GByteArray *out, size_t pairs);
void cbor_put_array(GByteArray *out, size_t count);
void cbor_put_integer(GByteArray *out, gint64 value);
void cbor_put_bytes(GByteArray *out, Slice bytes);
void cbor_put_text(GByteArray *out, const char *text);
void cbor_put_text_pair(GByteArray *out, const char *key, const char *text);
void cbor_put_null(GByteArray *out);
