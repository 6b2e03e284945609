/* An exception to a policy or to a scan. */
#pragma once

#include "base/instant.h"

typedef struct {
    char *target; /* an entry's id, or a name that the caller knows the thing by; NULL for any */
    GStrv covers; /* reason codes, scan rules and advisory ids; NULL for every reason */
    char *owner;
    char *reason;
    Instant expires_at; /* the first moment at which it no longer holds; G_MAXINT64 for never */

    /* Conditions that only a scan can test. One that is NULL always holds. */
    char *skill, *path, *file; /* globs */
    char *digest;
} Waiver;

void waiver_free(Waiver *waiver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Waiver, waiver_free)

/* An empty array that owns its `Waiver *`. The caller unrefs. */
GPtrArray *waivers_new(void);

/* Whether it names this, in any case of letters. NULL is no name. */
gboolean waiver_is_for(const Waiver *waiver, const char *name);

/* Whether it covers a reason with that code, about that rule or advisory, which may be NULL. */
gboolean waiver_covers(const Waiver *waiver, const char *code, const char *about);
