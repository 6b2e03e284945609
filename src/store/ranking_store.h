/* Live rankings, present and past. The caller unrefs each result. */
#pragma once

#include "store/entry_query.h"

/* `proof` and `places` are as rules/skills/ranking.h gives them. */
MUST_CHECK gboolean ranking_store_put(Store *store, const json_t *proof, const json_t *places,
                                      GError **error);

/* [{id, generated_at, superseded_at, entry_count, proof}], from `newest` down. The proof lacks its
 * entry_digests. With `search`, only rankings that hold a public skill which its text finds. */
MUST_CHECK json_t *ranking_store_heads(Store *store, gint64 newest, const EntryQuery *search,
                                       int limit, GError **error);

/* [{digest, is_public, document}] in order. The document is null unless the skill is public now,
 * and when it is damaged. */
MUST_CHECK json_t *ranking_store_places(Store *store, gint64 id, GError **error);

/* [{rank, id, name, heat}] for its first public skills that the text of `search` finds. */
MUST_CHECK json_t *ranking_store_matches(Store *store, gint64 id, const EntryQuery *search,
                                         int limit, GError **error);
