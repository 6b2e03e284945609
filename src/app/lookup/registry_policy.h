/* The policy that look-ups are judged by: the one in the database, which all machines share, else
 * the data folder's file, else the defaults. lookup_policy() gives it. */
#pragma once

#include "app/app.h"

/* Its text, and NULL for the defaults. The caller frees. */
MUST_CHECK gboolean registry_policy_text(const App *app, char **text, gboolean *is_shared,
                                         GError **error);

/* Checks the file and puts it in the database. NULL takes the policy out. */
MUST_CHECK gboolean registry_policy_share(App *app, const char *path, GError **error);

/* Gives notice if the data folder's file is not in force, or not on the other machines. */
void registry_policy_mention_file(const App *app);
