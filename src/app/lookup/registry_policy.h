/* The policy that look-ups are judged by: the one in the database, which all machines share, else
 * the data folder's file, else the defaults. lookup_policy() gives it. */
#pragma once

#include "app/app.h"

/* Its text, and NULL for the defaults. The caller frees. */
MUST_CHECK gboolean registry_policy_text(const App *app, char **text, gboolean *is_shared,
                                         GError **error);

/* Checks the text and puts it in the database. NULL takes the policy out. Returns the lines that
 * this changes, as word_diff_lines() writes them, which the caller frees. */
MUST_CHECK char *registry_policy_share(App *app, const char *text, GError **error);

/* {source, text, sha256}, and `fault` and `doubts` if there are any. The source is "database",
 * "file" or "defaults". With a `fault` no policy is in force, and look-ups fail. `doubts` is from
 * waivers_doubts(). The caller unrefs. */
MUST_CHECK json_t *registry_policy_document(App *app, GError **error);

/* Gives notice if the data folder's file is not in force, or not on the other machines. */
void registry_policy_mention_file(const App *app);
