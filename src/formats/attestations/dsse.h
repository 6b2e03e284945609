/* In-toto statements (version 1) in DSSE envelopes, signed with Ed25519. */
#pragma once

#include "base/signing.h"

#define IN_TOTO_PAYLOAD_TYPE "application/vnd.in-toto+json"
#define IN_TOTO_STATEMENT_TYPE "https://in-toto.io/Statement/v1"

/* The bytes that are signed: DSSE's pre-authentication encoding. The caller frees. */
GString *dsse_signed_bytes(const char *type, const void *body, size_t length);

/* A statement with no subject yet. Takes the reference to `predicate`. The caller unrefs. */
json_t *statement_new(const char *predicate_type, json_t *predicate);
void statement_add_subject(json_t *statement, const char *name, const char *sha256);

/* The digest of the subject at `index`, or NULL. */
const char *statement_subject_digest(const json_t *statement, size_t index);

/* The statement in its canonical form, signed by `key`. The caller unrefs. */
json_t *dsse_seal(const json_t *statement, SigningKey *key);

/* Adds the signature of a further key to an envelope made by dsse_seal. */
void dsse_countersign(json_t *envelope, SigningKey *key);

/* The statement, if `key` signed it. Something that is no envelope is ERROR_INPUT; an envelope that
 * the key did not sign as it stands is ERROR_FORBIDDEN. The caller unrefs. */
MUST_CHECK json_t *dsse_open(const json_t *envelope, SigningKey *key, GError **error);
