/* Submissions that could be mistaken for an entry that was there first. */
#pragma once

#include "record/entry.h"

/* An observation, {matches: [MATCH]}, which replaces the one before it.
 * MATCH is {id, similar_name, same_source}: the other entry, whether the names are alike, and
 * whether the submission cites its repository or package. */
#define TOPIC_LOOKALIKE "lookalike"

/* A name as it looks at a glance: "C1ine", "Сline" and "c-line" give what "Cline" does.
 * The caller frees. */
char *name_skeleton(const char *name);

/* Whether two skeletons are equal or, if long enough to make chance unlikely, one slip apart. */
gboolean skeletons_are_alike(const char *a, const char *b);

/* MATCH, or NULL if a submission with these claims is unlike `other`. `skeleton` is that of its
 * name. The caller unrefs. */
json_t *lookalike_match(const json_t *claims, const char *skeleton, const Entry *other);

/* The list of MATCH last recorded, or NULL when it was empty. Borrowed. */
const json_t *lookalike_matches(const Entry *entry);

/* The flag as it stands: {id: "lookalike", title, remedy, matches, observed_at}, or NULL when
 * there is none. It is ENTRY's "lookalike". The caller unrefs. */
json_t *lookalike_warning(const Entry *entry);
