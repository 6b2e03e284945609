/* Inspections in the record. */
#pragma once

#include "app/app.h"

/* Whether recording `inspection` would say only what the entry's latest one said. */
gboolean inspection_is_unchanged(const Entry *entry, const json_t *inspection);

/* Appends it, with its details as a body. Needs a write transaction. */
MUST_CHECK gboolean inspection_record(App *app, Entry *entry, const json_t *inspection,
                                      const char *actor, GError **error);

/* The details of a listing. `*details` is NULL when there is no listing, or its body has been
 * deleted. The caller unrefs. */
MUST_CHECK gboolean inspection_details(App *app, const json_t *listing, json_t **details,
                                       GError **error);

/* The entry's latest `limit` different tool lists, newest first:
 *     [{row, at, source, digest, tool_count, is_first, changes, lines}]
 * `changes` is from inspection_difference and `lines` says the same for people. Both are null for
 * the first list, and where a body has been deleted. The caller unrefs. */
MUST_CHECK json_t *inspection_history(App *app, const Entry *entry, guint limit, GError **error);

/* Each change as a line. The caller unrefs. */
json_t *changes_in_words(const json_t *changes);
