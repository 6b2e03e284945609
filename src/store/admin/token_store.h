/* Operators' tokens and sessions, by their digests. Writing needs a write transaction.
 * TOKEN is {number, operator, kind, created_at, expires_at, revoked_at, last_action_at}, which the
 * caller unrefs. */
#pragma once

#include "base/digest.h"
#include "store/store.h"

typedef struct {
    Digest digest;
    const char *operator_name;
    const char *kind;
    Instant created_at;
    Instant expires_at; /* INSTANT_UNKNOWN for never */
} NewToken;

MUST_CHECK gboolean token_store_add(Store *store, const NewToken *token, GError **error);

/* `*token` is NULL when there is none. */
MUST_CHECK gboolean token_store_find(Store *store, const Digest *digest, json_t **token,
                                     GError **error);

/* Oldest first. */
MUST_CHECK json_t *token_store_list(Store *store, GError **error);

MUST_CHECK gboolean token_store_revoke(Store *store, gint64 number, Instant now, GError **error);

/* It also forgets the sessions that have expired. */
MUST_CHECK gboolean session_store_add(Store *store, const Digest *digest, gint64 token, Instant now,
                                      Instant expires_at, GError **error);

/* The token that began a session; NULL when there is no such session, or it has expired. */
MUST_CHECK gboolean session_store_token(Store *store, const Digest *digest, Instant now,
                                        json_t **token, GError **error);

MUST_CHECK gboolean session_store_remove(Store *store, const Digest *digest, GError **error);
