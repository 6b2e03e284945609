#include "base/digest.h"

#include "base/json_write.h"

/* The first call of EVP's digests sets up every algorithm, which takes a millisecond. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#include <string.h>

void hex_encode(const guchar *bytes, size_t length, char *hex)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < length; i++) {
        *hex++ = digits[bytes[i] >> 4];
        *hex++ = digits[bytes[i] & 0xF];
    }
    *hex = '\0';
}

Hasher *hasher_new(void)
{
    Hasher *hasher = g_new(Hasher, 1);
    SHA256_Init(hasher);
    return hasher;
}

void hasher_add(Hasher *hasher, const void *bytes, size_t length)
{
    SHA256_Update(hasher, bytes, length);
}

Digest hasher_finish(Hasher *hasher)
{
    guchar bytes[SHA256_DIGEST_LENGTH];
    SHA256_Final(bytes, hasher);
    Digest digest;
    hex_encode(bytes, sizeof bytes, digest.hex);
    return digest;
}

void hasher_free(Hasher *hasher)
{
    g_free(hasher);
}

Digest digest_bytes(const void *bytes, size_t length)
{
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add(hasher, bytes, length);
    return hasher_finish(hasher);
}

Digest digest_text(const char *text)
{
    return digest_bytes(text, strlen(text));
}

Digest digest_json(const json_t *value)
{
    g_autofree char *canonical = json_write(value, JSON_STYLE_CANONICAL);
    return digest_text(canonical);
}
