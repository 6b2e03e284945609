#include "base/keyed_hash.h"

#include "base/random.h"

#include <openssl/evp.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_MAC, EVP_MAC_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_MAC_CTX, EVP_MAC_CTX_free)

struct HashKey {
    EVP_MAC_CTX *keyed; /* only ever copied */
};

HashKey *hash_key_new(void)
{
    guchar secret[16];
    random_bytes(secret, sizeof secret);
    g_autoptr(EVP_MAC) siphash = EVP_MAC_fetch(NULL, "SIPHASH", NULL);
    HashKey *key = g_new(HashKey, 1);
    key->keyed = siphash ? EVP_MAC_CTX_new(siphash) : NULL;
    if (!key->keyed || !EVP_MAC_init(key->keyed, secret, sizeof secret, NULL))
        g_error("OpenSSL lacks SipHash");
    return key;
}

void hash_key_free(HashKey *key)
{
    if (key)
        EVP_MAC_CTX_free(key->keyed);
    g_free(key);
}

Hash keyed_hash(const HashKey *key, const char *text)
{
    Hash hash;
    size_t length;
    g_autoptr(EVP_MAC_CTX) state = EVP_MAC_CTX_dup(key->keyed);
    if (!state || !EVP_MAC_update(state, (const guchar *)text, strlen(text)) ||
        !EVP_MAC_final(state, (guchar *)&hash, &length, sizeof hash))
        g_error("SipHash failed");
    return hash;
}
