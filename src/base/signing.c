#include "base/signing.h"

#include <openssl/evp.h>
#include <openssl/pem.h>

enum {
    PUBLIC_KEY_BYTES = 32,
    SIGNATURE_BYTES = 64,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIO, BIO_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_MD_CTX, EVP_MD_CTX_free)

void signing_key_free(SigningKey *key)
{
    EVP_PKEY_free(key);
}

SigningKey *signing_key_generate(void)
{
    SigningKey *key = EVP_PKEY_Q_keygen(NULL, NULL, "ED25519");
    if (!key)
        g_error("OpenSSL offers no Ed25519");
    return key;
}

SigningKey *signing_key_from_public_pem(const char *pem, GError **error)
{
    g_autoptr(BIO) text = BIO_new_mem_buf(pem, -1);
    g_autoptr(SigningKey) key = PEM_read_bio_PUBKEY(text, NULL, NULL, NULL);
    if (!key || !EVP_PKEY_is_a(key, "ED25519"))
        return fail_null(error, ERROR_INPUT, "not an Ed25519 public key in PEM");
    return g_steal_pointer(&key);
}

char *signing_key_public_pem(const SigningKey *key)
{
    g_autoptr(BIO) text = BIO_new(BIO_s_mem());
    PEM_write_bio_PUBKEY(text, key);
    char *bytes = NULL;
    long length = BIO_get_mem_data(text, &bytes);
    return g_strndup(bytes, (gsize)length);
}

Digest signing_key_id(const SigningKey *key)
{
    guchar bytes[PUBLIC_KEY_BYTES];
    size_t length = sizeof bytes;
    EVP_PKEY_get_raw_public_key(key, bytes, &length);
    return digest_bytes(bytes, length);
}

char *signing_key_sign(SigningKey *key, const void *message, size_t length)
{
    guchar signature[SIGNATURE_BYTES];
    size_t size = sizeof signature;
    g_autoptr(EVP_MD_CTX) context = EVP_MD_CTX_new();
    if (EVP_DigestSignInit(context, NULL, NULL, NULL, key) != 1 ||
        EVP_DigestSign(context, signature, &size, message, length) != 1)
        g_error("a key without its private half cannot sign");
    return g_base64_encode(signature, size);
}

gboolean signing_key_verify(SigningKey *key, const void *message, size_t length,
                            const char *signature)
{
    gsize size = 0;
    g_autofree guchar *bytes = g_base64_decode(signature, &size);
    g_autoptr(EVP_MD_CTX) context = EVP_MD_CTX_new();
    return size == SIGNATURE_BYTES && EVP_DigestVerifyInit(context, NULL, NULL, NULL, key) == 1 &&
           EVP_DigestVerify(context, bytes, size, message, length) == 1;
}
