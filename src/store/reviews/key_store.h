/* What has happened to the signing keys. Putting the same thing twice changes nothing. */
#pragma once

#include "store/store.h"

MUST_CHECK gboolean key_rotation_put(Store *store, const char *next_key_id, Instant at,
                                     const json_t *envelope, GError **error);
MUST_CHECK gboolean key_revocation_put(Store *store, const char *key_id, Instant at,
                                       const char *actor, const char *reason, GError **error);

/* The envelopes, oldest first. The caller unrefs. */
MUST_CHECK json_t *key_rotations_list(Store *store, GError **error);

/* {KEY_ID: {revoked_at, reason}}. The caller unrefs. */
MUST_CHECK json_t *key_revocations_list(Store *store, GError **error);
