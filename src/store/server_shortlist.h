/* What one connection has learnt of which servers the policy refuses, so that a list of the allowed
 * ones need not judge every other again. It only saves asking: whatever it names is judged anew. */
#pragma once

#include "base/digest.h"
#include "store/store.h"

/* How long a refusal is remembered, since time alone can end one, as when a block runs out. */
#define REFUSAL_KEPT_SECONDS 600

typedef struct ServerShortlist {
    char *reached; /* every server up to this name is refused, but for `names` */
    GTree *names;  /* as keys */
    Digest rules;
    gint64 last_row;
    Instant begun_at;
} ServerShortlist;

/* Borrowed, and brought up to date with the store. `policy` is the digest of the policy's text. */
MUST_CHECK ServerShortlist *server_shortlist(Store *store, const Digest *policy, Instant now,
                                             GError **error);

/* For a name that is on the list, or the next after `reached`. */
void server_shortlist_note(ServerShortlist *list, const char *name, gboolean is_allowed);

/* Borrowed: the first of its names that is not before `name`, or with `is_exclusive` after it. */
const char *server_shortlist_from(const ServerShortlist *list, const char *name,
                                  gboolean is_exclusive);

void server_shortlist_free(ServerShortlist *list);
