/* The front page. */
#pragma once

#include "app/app.h"
#include "store/entry_query.h"

/* `query` gives the text, kind, category, sort and cursor. Legacy entries follow in a section of
 * their own, unless `only_legacy` makes them the list. The caller unrefs. */
MUST_CHECK json_t *leaderboard_context(App *app, const EntryQuery *query, gboolean only_legacy,
                                       GError **error);
