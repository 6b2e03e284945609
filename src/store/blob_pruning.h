/* Deletes the stored bodies that only removed rows named. A body is named by its digest, anywhere
 * in a row, a summary, a review's draft or another body. */
#pragma once

#include "store/store.h"

/* Adds the stored bodies that `json` names to the keys of `suspects`. */
MUST_CHECK gboolean blobs_suspect(Store *store, const json_t *json, json_t *suspects,
                                  GError **error);

/* Deletes those that nothing else names, in a transaction of its own, and leaves only them in
 * `suspects`. */
MUST_CHECK gboolean blobs_prune(Store *store, json_t *suspects, GError **error);
