/* Finding the public entries that a submission could be mistaken for. */
#pragma once

#include "app/app.h"

/* Whether these changes to a listing's claims call for a new search. */
gboolean resemblance_may_change(const json_t *changes);

/* A list of MATCH (rules/submissions/lookalike.h), similar names first. `own` is the listing so
 * far, or NULL. It reads every public name, so hold no write transaction. The caller unrefs. */
MUST_CHECK json_t *resemblance_search(App *app, const json_t *claims, const Entry *own,
                                      GError **error);

/* Records the matches, if they differ from those that the entry has. */
MUST_CHECK gboolean resemblance_record(App *app, Entry *entry, json_t *matches, GError **error);
