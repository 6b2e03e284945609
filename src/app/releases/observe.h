/* Looking at one release of an entry's package, and recording what was seen. */
#pragma once

#include "app/releases/reader.h"

/* What release_record() takes. `read` holds, by digest, what this round has read already. The
 * caller unrefs. */
MUST_CHECK json_t *release_observe(ReleaseReader *reader, const Entry *entry,
                                   const Package *package, json_t *read, GError **error);

/* Needs a write transaction. `*is_confirmed` is set when the entry's tool list stands as it was. */
MUST_CHECK gboolean release_record(App *app, Entry *entry, const json_t *observation,
                                   gboolean *is_confirmed, GError **error);

/* The contents that a body holds, or NULL if `body` is NULL or has been deleted. The caller frees.
 */
ReleaseContents *release_stored_contents(Store *store, const char *body);
