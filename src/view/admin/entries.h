/* Entries as operators see them, public or not. The caller unrefs each result.
 *
 * BRIEF is EntryBrief in resources/openapi/90-operators.yaml. */
#pragma once

#include "app/app.h"
#include "store/entry_query.h"

/* {NAME: [BRIEF], next_cursor} */
MUST_CHECK json_t *admin_entries(App *app, EntryQuery query, const char *name, GError **error);

/* BRIEF with {entry: ENTRY, claims, has_links, link_confirmed, update, disputes, reviews, history,
 * next_cursor}. The history is the operator's, newest first, and the cursor is its own. */
MUST_CHECK json_t *admin_entry(App *app, const char *reference, const char *cursor, int limit,
                               GError **error);
