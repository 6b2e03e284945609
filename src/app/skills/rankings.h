/* Published rankings, as the public may see them now. The caller unrefs each result. */
#pragma once

#include "app/app.h"

/* {state, generated_at, age_hours, hours_past_sla, sla_hours, id, archived, digest, proof,
 * withheld, entries}. An entry is the document whose digest `proof` lists, with its `rank` added.
 * Those that are no longer public are left out and counted in `withheld`; the others keep their
 * ranks.
 *
 * With no ranking, or one that does not check against its publication, the state is `unavailable`
 * and there are no entries. */
MUST_CHECK json_t *ranking_live(App *app, GError **error);

/* The same for any one. Once a newer one is Live it is `archived`, and also has `superseded_at` and
 * `state_when_superseded`. ERROR_NOT_FOUND when there is no such ranking. */
MUST_CHECK json_t *ranking_by_id(App *app, gint64 id, GError **error);

/* {rankings: [{id, state, generated_at, ..., archived, entry_count, matches}], next_cursor}, newest
 * first. With `text`, only the rankings that hold a public skill which it finds, and `matches`
 * has the first few as {rank, id, name, heat}. */
MUST_CHECK json_t *rankings_list(App *app, const char *text, const char *cursor, int limit,
                                 GError **error);

/* Leaves in a ranking only the entries that a search for `text` finds, of that category. Either may
 * be NULL. */
MUST_CHECK gboolean ranking_filter(App *app, json_t *ranking, const char *text,
                                   const char *category, GError **error);
