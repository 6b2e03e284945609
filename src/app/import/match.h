/* Which entry a draft is. */
#pragma once

#include "app/import.h"

/* The entry that the claims describe, or a new one (with `first_row` 0) under a free id. The caller
 * frees. */
MUST_CHECK Entry *match_entry(App *app, const json_t *claims, Admission admitted, GError **error);

/* A name for claims that have none, from their repository or homepage. The caller frees. */
char *name_from_claims(const json_t *claims);
