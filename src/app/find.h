/* Reading entries, for the present or for --as-of. The caller frees each result. */
#pragma once

#include "app/app.h"

/* By id, or else by any form of its repository's address, a former one included. For the operator,
 * so public or not. ERROR_NOT_FOUND suggests a near id. */
MUST_CHECK Entry *find_entry(App *app, const char *reference, GError **error);

/* By id, for the public: a private entry and a missing one give the same ERROR_NOT_FOUND. */
MUST_CHECK Entry *find_public_entry(App *app, const char *id, GError **error);

/* The last row of the record to take into account: RECORD_END, unless --as-of is earlier. */
MUST_CHECK gboolean find_position(App *app, gint64 *position, GError **error);

/* An entry's `Row *` up to that position. */
MUST_CHECK GPtrArray *find_rows(App *app, const Entry *entry, GError **error);

/* For lists under --as-of: `*past` becomes a temporary store with the entries as they then stood,
 * or NULL when the app's own store already does. */
MUST_CHECK gboolean find_past_store(App *app, Store **past, GError **error);

/* The same, but it need serve only a look-up of `target`, unless that is NULL. */
MUST_CHECK gboolean find_past_store_for(App *app, const char *target, Store **past, GError **error);

/* The agent whose repository this is or was, public or not; `*entry` is NULL when there is none. */
MUST_CHECK gboolean find_agent_by_repo(App *app, const char *repo, Entry **entry, GError **error);
