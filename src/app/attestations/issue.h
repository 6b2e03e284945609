/* The attestations that this registry makes, each a DSSE envelope which the caller unrefs.
 * A statement's first subject is its content, and the others are its evidence. */
#pragma once

#include "app/app.h"

/* For a review that is being published; `version` is from review_row_body(). It expires when the
 * review turns stale. */
MUST_CHECK json_t *attest_new_review(App *app, const Entry *entry, const json_t *scorecard,
                                     const json_t *version, GError **error);

/* That of a published version, which the present key also signs after a rotation. ERROR_NOT_FOUND
 * for an imported review and for a revoked attestation. */
MUST_CHECK json_t *attest_review(App *app, const Entry *entry, gint64 version, GError **error);

/* Of a public entry's result as it stands now, which the statement also holds. */
MUST_CHECK json_t *attest_result(App *app, const Entry *entry, GError **error);

/* Whether the registry still vouches for the content with this digest. The predicate is {entry,
 * nonce, status, reason, revoked_keys}, where status is "current", "superseded", "revoked" or
 * "withdrawn". A private entry and a missing one get the same answer. */
MUST_CHECK json_t *attest_status(App *app, const char *entry_id, const char *sha256,
                                 const char *nonce, GError **error);

/* Revokes an envelope that this registry signed. Gives its statement. */
MUST_CHECK json_t *attestation_revoke(App *app, const json_t *envelope, const char *reason,
                                      GError **error);
