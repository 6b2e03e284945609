/* The registry's signing keys over time. The caller unrefs each result. */
#pragma once

#include "app/app.h"

/* {current, keys: [{id, public_key, ...}], rotations: [envelope], revoked_keys: {ID: {...}}} */
MUST_CHECK json_t *keys_document(App *app, GError **error);

/* The same without "current", so it needs no private key and writes nothing. */
MUST_CHECK json_t *key_history(App *app, GError **error);

/* Every `SigningKey *` that it has used, able only to verify. */
MUST_CHECK GPtrArray *keys_of_registry(App *app, GError **error);

/* Replaces the signing key. Call keys_finish_rotation() once this or the next is committed. */
MUST_CHECK gboolean keys_rotate(App *app, GError **error);

/* Goes on with a new key that no earlier one vouches for. */
MUST_CHECK gboolean keys_replace_lost(App *app, GError **error);

/* Gives the new key the usual name, if the database has made it the registry's. The old private key
 * is gone afterwards. */
MUST_CHECK gboolean keys_finish_rotation(App *app, GError **error);

/* Says that a former key can no longer be relied on. */
MUST_CHECK gboolean keys_revoke(App *app, const char *key_id, const char *reason, GError **error);
