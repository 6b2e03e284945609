/* Which key signs. The database names it, and the private half is a file in the data folder of each
 * machine that may sign. It is never in the database, so that whoever can alter the record there
 * still cannot sign for it. app_signing_key() gives it, or says how to get it. */
#pragma once

#include "app/app.h"

/* Where a rotation keeps the new key until the database names it. */
#define NEXT_SIGNING_KEY_FILE SIGNING_KEY_FILE ".next"

/* The data folder's key, whether or not it is the registry's; NULL for none. The caller frees. */
MUST_CHECK gboolean folder_key_read(const App *app, SigningKey **key, GError **error);

/* The id of the registry's key, which is made if it never had one. The caller frees. */
MUST_CHECK char *registry_key_id(App *app, GError **error);

/* Whether this machine can sign: it has the registry's key, or the registry has none yet. A lack is
 * an ERROR_CONFLICT. It changes nothing. */
MUST_CHECK gboolean registry_key_check(App *app, GError **error);

/* Makes `key` the registry's, in the caller's write transaction. */
MUST_CHECK gboolean registry_key_set(App *app, const SigningKey *key, GError **error);
