#include "base/digest.h"

#include "base/json_write.h"

#include <openssl/evp.h>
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
    Hasher *hasher = EVP_MD_CTX_new();
    if (!hasher || !EVP_DigestInit_ex(hasher, EVP_sha256(), NULL))
        g_error("OpenSSL offers no SHA-256");
    return hasher;
}

void hasher_add(Hasher *hasher, const void *bytes, size_t length)
{
    EVP_DigestUpdate(hasher, bytes, length);
}

Digest hasher_finish(Hasher *hasher)
{
    guchar bytes[SHA256_DIGEST_LENGTH];
    EVP_DigestFinal_ex(hasher, bytes, NULL);
    Digest digest;
    hex_encode(bytes, sizeof bytes, digest.hex);
    return digest;
}

void hasher_free(Hasher *hasher)
{
    EVP_MD_CTX_free(hasher);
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
