/* Allowing and blocking, and undoing either. Each is recorded under the app's operator. */
#pragma once

#include "app/app.h"
#include "rules/company/decision.h"

/* Everything is borrowed, and only `target` and `reason` are needed. */
typedef struct {
    gboolean is_block;
    const char *target, *reason;
    const char *owner;   /* the operator, by default */
    const char *expires; /* a date, through which it holds */
    const char *instead;
    const char *seen; /* the decision_draft_digest() that the operator was shown */

    /* For an allowance. */
    const json_t *inspection; /* of the target, as inspect_undecided() gives it */
    const json_t *accept;     /* scan rules and advisories that the registry may not have seen */
    const char *registry;     /* another from which the same package is covered */
    const char *kind;         /* of the entry, if one must be added */
    const char *name;         /* in clients' configurations */
    const json_t *commands;   /* shell lines that start it */
} DecisionWish;

/* Gives the decision's JSON with `id`, that of its entry or null, and `is_new_entry`. An allowed
 * package or address that no entry has is listed, so that it is watched from then on. A decision
 * replaces an earlier one of the same kind on the same target. The caller unrefs. */
MUST_CHECK json_t *decision_make(App *app, const DecisionWish *wish, GError **error);

/* `reference` is a decision's number or target. Gives its JSON. The caller unrefs. */
MUST_CHECK json_t *decision_undo(App *app, const char *reference, const char *reason,
                                 GError **error);

/* The book for the app's time, which is empty without a store. The caller unrefs. */
MUST_CHECK DecisionBook *decisions_in_force(const App *app, GError **error);

/* The decisions, newest first, each with its `status` (in_force, expired, replaced or undone) and
 * `ended`: {row, by, at, reason} or null. The caller unrefs. */
MUST_CHECK json_t *decisions_history(App *app, gboolean include_ended, GError **error);

/* Fails if an inspection, which may be NULL, found that there is no such release. */
MUST_CHECK gboolean inspection_check_exists(const json_t *inspection, GError **error);
