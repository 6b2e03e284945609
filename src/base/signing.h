/* Ed25519 keys and signatures. */
#pragma once

#include "base/digest.h"

typedef struct evp_pkey_st SigningKey;

void signing_key_free(SigningKey *key);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SigningKey, signing_key_free)

/* The caller frees each key and each string returned below. */
SigningKey *signing_key_generate(void);

/* Reads the private key at `path`. If there is none, makes one that only its owner can read;
 * processes that race to do so end up with the same key. */
MUST_CHECK SigningKey *signing_key_open(const char *path, GError **error);

/* The same, but it makes none. */
MUST_CHECK SigningKey *signing_key_read(const char *path, GError **error);

/* A key that can only verify. */
MUST_CHECK SigningKey *signing_key_from_public_pem(const char *pem, GError **error);
char *signing_key_public_pem(const SigningKey *key);

/* The digest of the 32 bytes of the public key. */
Digest signing_key_id(const SigningKey *key);

/* Signatures are in standard base64. */
char *signing_key_sign(SigningKey *key, const void *message, size_t length);
MUST_CHECK gboolean signing_key_verify(SigningKey *key, const void *message, size_t length,
                                       const char *signature);
