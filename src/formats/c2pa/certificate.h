/* X.509 certificates as C2PA wants them. */
#pragma once

#include "base/instant.h"

#include <openssl/x509.h>

/* The signer's certificate first. */
typedef STACK_OF(X509) Chain;

void chain_free(Chain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chain, chain_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(X509, X509_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIO, BIO_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_PKEY, EVP_PKEY_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_MD_CTX, EVP_MD_CTX_free)

/* Every certificate in the text, which may be none. The caller frees. */
Chain *chain_from_pem(const char *pem);

gboolean chain_leads_to_anchor(Chain *chain, const char *anchors_pem, Instant now);

/* Whether a revocation list in the text names one of its certificates. */
gboolean chain_is_revoked(Chain *chain, const char *lists_pem);

/* Why it may not sign manifests, to follow "the certificate"; NULL when it may. */
const char *certificate_flaw(X509 *certificate);

gboolean certificate_is_current(const X509 *certificate, Instant now);

/* "COMMON NAME, ORGANIZATION", either alone, or NULL. The caller frees. */
char *certificate_name(const X509_NAME *name);
