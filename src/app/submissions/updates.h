/* Under submissions.admit=review, what a publisher changes in a listing waits for an operator. */
#pragma once

#include "app/app.h"

/* Adds the claims in `given` to those that wait, and drops the ones that the entry already has.
 * Needs a write transaction. */
MUST_CHECK gboolean update_hold(App *app, const Entry *entry, json_t *given, gboolean *is_held,
                                GError **error);

/* Each gives {number, id, name, submitted_at, changes: [{field, from, to}]}, or a list of them from
 * the oldest above `after`. `*update` is NULL when the entry has none. The caller unrefs. */
MUST_CHECK json_t *updates_list(App *app, gint64 after, int limit, GError **error);
MUST_CHECK gboolean update_of_entry(App *app, const Entry *entry, json_t **update, GError **error);
/* Accepts it, unless there is a `refusal` for its publisher to read. */
MUST_CHECK json_t *update_settle(App *app, gint64 number, const char *refusal, GError **error);

/* Adds what only its publisher is told: `update_held` while changes wait, and `update_declined`,
 * {declined_at, reason}, until later ones are taken. */
MUST_CHECK gboolean update_tell_publisher(App *app, const Entry *entry, json_t *answer,
                                          GError **error);
