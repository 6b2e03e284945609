/* Reviews under way, as operators see them. The caller unrefs each result. */
#pragma once

#include "app/app.h"

/* [{key, id, name, transcript_sha256, probe}] in order of key, `probe` being an element of
 * probe_unsettled(). It reads only the store, so any server can answer. */
MUST_CHECK json_t *admin_unsettled_probes(App *app, GError **error);

/* [{id, name, score, tier, opinion, gaps, ready}] by id. A draft that cannot be read has the cause
 * as its one gap. */
MUST_CHECK json_t *admin_drafts(App *app, GError **error);

/* The ids of those, which leave out what is delisted, rejected or withdrawn. */
MUST_CHECK json_t *admin_drafted_ids(App *app, GError **error);
