/* SHA-256, written as 64 lower-case hexadecimal digits. */
#pragma once

#include "base/json.h"

typedef struct {
    char hex[65];
} Digest;

Digest digest_bytes(const void *bytes, size_t length);
Digest digest_text(const char *text);
Digest digest_json(const json_t *value); /* of its canonical form */

/* For input that arrives in pieces. */
typedef struct SHA256state_st Hasher;

Hasher *hasher_new(void);
void hasher_add(Hasher *hasher, const void *bytes, size_t length);
Digest hasher_finish(Hasher *hasher);
void hasher_free(Hasher *hasher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hasher, hasher_free)

/* `hex` must hold twice `length` bytes and one more. */
void hex_encode(const guchar *bytes, size_t length, char *hex);
