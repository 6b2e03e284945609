/* What submissions need: nonces, quotas and names. Writing needs a write transaction. */
#pragma once

#include "base/digest.h"
#include "store/store.h"

typedef struct {
    char *domain;
    Digest token_digest;
    Instant expires_at;
    gboolean is_used;
} Nonce;

void nonce_free(Nonce *nonce);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Nonce, nonce_free)

MUST_CHECK gboolean nonce_store_add(Store *store, const char *text, const Nonce *nonce,
                                    GError **error);

/* `*nonce` is NULL when there is none. The caller frees. */
MUST_CHECK gboolean nonce_store_get(Store *store, const char *text, Nonce **nonce, GError **error);

MUST_CHECK gboolean nonce_store_use(Store *store, const char *text, GError **error);
MUST_CHECK gboolean nonce_store_forget(Store *store, Instant expired_before, GError **error);

/* At most `limit` in the `seconds` after the first. */
typedef struct {
    gint64 limit;
    gint64 seconds;
} RequestLimit;

/* The time until the subject has some of its quota left, which is 0 if it has now. */
MUST_CHECK gboolean quota_store_wait(Store *store, const char *subject, RequestLimit quota,
                                     Instant now, gint64 *wait_seconds, GError **error);

/* Spends one of the subject's quota and sets `*wait_seconds` to 0, or, if none is left, to the
 * time until there is. */
MUST_CHECK gboolean quota_store_spend(Store *store, const char *subject, RequestLimit quota,
                                      Instant now, gint64 *wait_seconds, GError **error);

/* The ids of at most `limit` public entries whose names `is_wanted`, oldest first. It reads every
 * name, but parses no entry. The caller frees. */
MUST_CHECK GStrv public_ids_by_name(Store *store,
                                    gboolean (*is_wanted)(const char *data, const char *name),
                                    const char *data, guint limit, GError **error);
