/* What all machines of a registry must agree on. None of it is a credential. */
#pragma once

#include "store/store.h"

#define SHARED_SIGNING_KEY_ID "signing_key_id"
#define SHARED_IN_USE "in_use" /* tells a registry with no rows yet from an emptied database */
#define SHARED_REWRITES_UNCHECKED "rewrites_unchecked"
#define SHARED_POLICY "policy"
#define SHARED_DISPUTE_SALT "dispute_salt"

/* `*value` is left alone when there is none. The caller frees. */
MUST_CHECK gboolean shared_value_get(Store *store, const char *name, char **value, GError **error);

/* NULL removes it. */
MUST_CHECK gboolean shared_value_set(Store *store, const char *name, const char *value,
                                     GError **error);

/* The time on the database's machine, in milliseconds. Left alone on SQLite. */
MUST_CHECK gboolean shared_clock_ms(Store *store, gint64 *now_ms, GError **error);
