/* What a draft adds to an entry that exists. The caller unrefs each result. */
#pragma once

#include "app/import.h"

/* The claims that differ from the entry's. Its repository in another letter case, or under its name
 * before a rename, is no difference. */
json_t *changed_claims(const Entry *entry, json_t *claims);

/* Whether the same evidence was the last to be imported for that time (for any time, when
 * `observed_at` is 0). Evidence that was retracted counts, so an import does not bring it back. */
MUST_CHECK gboolean evidence_is_known(App *app, const Entry *entry, json_t *signals,
                                      Instant observed_at, gboolean *known, GError **error);

/* The names of the states through which an import takes the entry to `wanted`; none when an
 * operator has decided its state, or no allowed moves lead there. */
json_t *moves_toward(const Entry *entry, State wanted);

/* In any letter case, and under a former name too. */
gboolean is_its_repo(const Entry *entry, const char *repo);
