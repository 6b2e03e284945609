/* Evidence is gathered about entries, so whatever is allowed needs one. */
#pragma once

#include "app/company/draft.h"

/* Lists the draft's package or address if no entry has it, and sets the draft's entry. Records an
 * inspection of that address. `kind` and `inspection` may be NULL. Needs a write transaction. */
MUST_CHECK gboolean watch_allowed(App *app, DecisionDraft *draft, const char *kind,
                                  const json_t *inspection, GError **error);

/* Has the release of a decision's JSON checked from now on, since it may not be the newest. Call it
 * outside any transaction. */
MUST_CHECK gboolean watch_allowed_release(App *app, const json_t *made, GError **error);
