/* The keys that a verifier trusts: those it pinned, and those that they vouch for. */
#pragma once

#include "formats/attestations/dsse.h"

#define PREDICATE_REVIEW "urn:assay:attestation:review:v1"
#define PREDICATE_RESULT "urn:assay:attestation:result:v1"
#define PREDICATE_STATUS "urn:assay:attestation:status:v1"
#define PREDICATE_ROTATION "urn:assay:attestation:key-rotation:v1"

/* An envelope that names both keys and is signed by both, so that either vouches for the other.
 * The caller unrefs. */
json_t *keyring_rotation(SigningKey *previous, SigningKey *next, Instant at);

/* The `SigningKey *` that can be reached from the `pinned` PEM texts through a list of such
 * envelopes, without using a key whose id is a member of `revoked`. Both may be NULL. The caller
 * unrefs. */
GPtrArray *keyring_new(const json_t *pinned, const json_t *rotations, const json_t *revoked);

/* As dsse_open, with any of the keys. `signer`, if not NULL, receives that key's id. */
MUST_CHECK json_t *keyring_open(const GPtrArray *keys, const json_t *envelope, Digest *signer,
                                GError **error);

gboolean statement_is(const json_t *statement, const char *predicate_type);
