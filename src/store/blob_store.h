/* Bodies, addressed by their hash and kept apart from the record so that they can be deleted. */
#pragma once

#include "base/digest.h"
#include "base/json.h"
#include "store/store.h"

MUST_CHECK gboolean blob_put(Store *store, const void *bytes, size_t length, Digest *digest,
                             GError **error);

/* ERROR_NOT_FOUND when it is not there. The caller unrefs. */
MUST_CHECK GBytes *blob_get(Store *store, const char *digest, GError **error);

/* `*json` is NULL when the body is not there, as in a copy of the past. The caller unrefs. */
MUST_CHECK gboolean blob_get_json(Store *store, const char *digest, json_t **json, GError **error);

/* Reads every body. One that does not match its digest is an ERROR_CONFLICT. */
MUST_CHECK gboolean blobs_check(Store *store, GError **error);
