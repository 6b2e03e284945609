/* Lists of reviews, for the command line, the API and the pages. */
#pragma once

#include "app/app.h"
#include "store/reviews/review_store.h"

/* ENTRY's `review`, with the entry's `slug` and `name`. The caller unrefs. */
json_t *review_summary(const App *app, const Entry *entry);

/* One page of those. The caller unrefs. */
MUST_CHECK json_t *review_list(App *app, const ReviewQuery *query, GError **error);

/* A version from review_versions() as the public sees it. The caller unrefs. */
json_t *review_version_summary(const Entry *entry, const json_t *version);

/* All of an entry's versions so, newest first. The caller unrefs. */
MUST_CHECK json_t *review_version_list(App *app, const Entry *entry, GError **error);
