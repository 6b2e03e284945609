/* The servers that the policy may allow, found by indexes, less those that this connection has
 * since seen refused. It only saves asking: whatever it names is judged anew. */
#pragma once

#include "base/digest.h"
#include "rules/policy/policy.h"
#include "store/store.h"

typedef struct ServerShortlist ServerShortlist;

/* Borrowed, and brought up to date with the store. `text` is the digest of the policy's text. */
MUST_CHECK ServerShortlist *server_shortlist(Store *store, const Policy *policy, const Digest *text,
                                             Instant now, GError **error);

void server_shortlist_drop(ServerShortlist *list, const char *name);

/* Borrowed: the first of its names that is not before `name`, or with `is_exclusive` after it. */
const char *server_shortlist_from(const ServerShortlist *list, const char *name,
                                  gboolean is_exclusive);

void server_shortlist_free(ServerShortlist *list);
