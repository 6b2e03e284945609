/* States, the moves between them, automatic warnings, and who may see what. */
#pragma once

#include "record/entry.h"

#define LIFECYCLE_VERSION "0.1"
enum {
    INACTIVE_AFTER_DAYS = 365
};

typedef struct {
    State from;
    State to;
    gboolean is_automatic;
    gboolean is_ours; /* the specification is silent on it */
} Move;

extern const Move lifecycle_moves[];
extern const size_t lifecycle_move_count;

typedef struct {
    const char *id; /* as in HVTracker's Eligibility Spec 1.0 */
    const char *title;
    const char *remedy;
    SignalId evidence;
    gboolean (*is_raised_by)(const Signal *evidence);
} WarningRule;

extern const WarningRule warning_rules[]; /* ended by {0} */

gboolean warning_is_raised(const WarningRule *rule, const Entry *entry);

/* [{id, title, remedy, observed_at, source}]. The caller unrefs. */
json_t *lifecycle_warnings(const Entry *entry);

/* One version of the rules that give an entry's state; see rules/method.h. */
typedef struct LifecycleMethod {
    const char *version;
    State (*state_of)(const Entry *entry);
    const struct LifecycleMethod *previous;
} LifecycleMethod;

extern const LifecycleMethod present_lifecycle;

State lifecycle_state(const Entry *entry);
const char *state_meaning(State state);
gboolean state_is_public(State state);

/* The one test of whether an entry may appear on a public page, route, feed, export or search. */
gboolean entry_is_public(const Entry *entry);

/* Refuses, naming the moves allowed, any move that an operator may not make. */
MUST_CHECK gboolean lifecycle_check_move(State from, State to, GError **error);
