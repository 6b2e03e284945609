/* A look-alike flag names the entry that it resembles only while that one is public. These run
 * within the caller's transaction. */
#pragma once

#include "app/app.h"

/* Brings the flags that refer to this entry into line with whether it is public. */
MUST_CHECK gboolean originals_follow(App *app, const Entry *original, GError **error);

/* The same after a retraction, which may also have brought back an older flag of the entry's own.
 */
MUST_CHECK gboolean originals_follow_replay(App *app, const char *id, GError **error);

/* Whether a published document's flag names an entry that has since left public view. */
MUST_CHECK gboolean originals_named_in(App *app, const char *document, gboolean *names_private,
                                       GError **error);
