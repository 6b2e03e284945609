/* Checks the ranking of one publication: that it has the digest which the manifest signs, and that
 * ranking the published entries again, under the manifest's parameters and time, gives the same
 * places. Skills that are no longer public are checked by their digests alone, as is a ranking made
 * by another version of the method. The first difference is an ERROR_CONFLICT. */
#pragma once

#include "app/app.h"

#define EXPORTED_RANKING_FILE "data/ranking.json"

MUST_CHECK gboolean ranking_audit(App *app, const json_t *manifest, GError **error);

/* An export holds only the last Live ranking, so give the last manifest that has one. `documents`
 * is a list of that publication's entries, as published_document() gives them; with NULL, only
 * digests are checked. */
MUST_CHECK gboolean ranking_audit_export(const char *folder, const json_t *manifest,
                                         const json_t *documents, GError **error);
