/* Submissions that could be mistaken for an entry that was there first. */
#pragma once

#include "record/entry.h"

/* An observation, {matches: [MATCH]}, which replaces the one before it.
 * MATCH is {id, similar_name, same_repo, same_package}: the other entry, whether the names are
 * alike, and whether the submission cites its repository or package. */
#define TOPIC_LOOKALIKE "lookalike"

/* An observation, {id, row, named}: the entry with that id and first row has left public view, or
 * come back. While it is away, a match with it has a null `id` and its `row` instead. */
#define TOPIC_ORIGINAL "lookalike_original"

#define LOOKALIKE_AXIS "lookalike"

/* MATCH, or NULL if a submission with these claims is unlike `other`. `skeleton` is that of its
 * name. The caller unrefs. */
json_t *lookalike_match(const json_t *claims, const char *skeleton, const Entry *other);

/* The list of MATCH last recorded, or NULL when it was empty. The caller unrefs. */
json_t *lookalike_matches(const Entry *entry);
gboolean lookalike_has_matches(const Entry *entry);

/* The flag as it stands: {id: "lookalike", title, remedy, matches, observed_at}, or NULL when
 * there is none. It is ENTRY's "lookalike". The caller unrefs. */
json_t *lookalike_warning(const Entry *entry);

/* The key of the entries whose flag names `id`; for NULL, of those whose flag has only the `row`.
 * The caller frees. */
char *lookalike_key(const char *id, gint64 row);
