/* COSE_Sign1 (RFC 9052) over a detached claim, with the signer's chain in its header. */
#pragma once

#include "formats/c2pa/certificate.h"
#include "formats/c2pa/slice.h"

/* Whether C2PA allows the key: P-256, P-384, P-521, RSA or Ed25519. */
gboolean cose_can_sign_with(const EVP_PKEY *key);

/* Its length depends on the key and chain alone. NULL if OpenSSL refuses. The caller unrefs. */
GByteArray *cose_sign(EVP_PKEY *key, const Chain *chain, Slice claim);

typedef enum {
    COSE_MALFORMED,
    COSE_UNKNOWN_ALGORITHM,
    COSE_MISMATCH,
    COSE_MATCH
} CoseOutcome;

typedef struct {
    CoseOutcome outcome;
    Chain *chain; /* not empty, unless malformed */
    gboolean has_time_stamp;
} CoseCheck;

CoseCheck cose_verify(Slice signature, Slice claim);
void cose_check_clear(CoseCheck *check);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CoseCheck, cose_check_clear)
