/* An axis is one independent judgement of an entry: verification, heat, the register, a review.
 * It folds rows into a state, and describes that state for a time. Both steps are pure. */
#pragma once

#include "base/message.h"
#include "record/entry.h"
#include "record/row.h"
#include "settings/settings.h"

typedef struct {
    Instant now;
    const Settings *settings;
    gboolean is_only_judged; /* so a description may leave out what no policy reads */
    gint64 utc_offset;       /* of the zone whose dates a description gives, in seconds */
} RuleContext;

typedef struct Axis {
    const char *name;    /* its member of ENTRY */
    const char *version; /* of its method; publications record it */

    /* Both or neither. `apply` is offered every row that is not retracted, in order, after the
     * entry itself has taken it. It changes `state`, a struct of that form, which is published, so
     * keep it small and public. Report what deserves notice with events_add(). */
    const StateForm *form;
    void (*apply)(void *state, const Row *row, const Entry *entry, json_t *events);

    /* Optional. Its member of ENTRY; NULL for none. `state` is NULL while empty. The caller unrefs.
     */
    json_t *(*describe)(const void *state, const Entry *entry, const RuleContext *context);

    /* Optional. One public message for a row of its own topics, else NULL. A row that nothing
     * summarises is left out of the public history. The caller unrefs. */
    json_t *(*summarise)(const Row *row);

    /* Optional. Appends to two arrays of strings: `keys` such as "digest:HEX", by which
     * entry_store_find() finds the entry, and `texts` that search should cover. */
    void (*index)(const void *state, const Entry *entry, json_t *keys, json_t *texts);

    /* When `apply` comes to store something else for the same rows, the axis gets a new version,
     * and the old one stays here, as a static Axis, to audit what it published. */
    const struct Axis *previous;
} Axis;

extern const Axis *const axes[];

/* The entry's member of ENTRY for an axis, or NULL. The caller unrefs. */
json_t *axis_describe(const Axis *axis, const Entry *entry, const RuleContext *context);

/* Gives the entry those of the published `states`, by name, that belong to the NULL-ended axes.
 * JSON null is an empty one. */
void axes_read_states(const Axis *const *chosen, Entry *entry, const json_t *states);

/* Every kind of event; NULL-ended. */
extern const char *const event_kinds[];

/* Fails for a kind that someone typed and that is none of those. NULL passes. */
MUST_CHECK gboolean event_kind_check(const char *kind, GError **error);

/* Appends {kind, summary}, taking that message, and returns it, borrowed, for more members. Events
 * are public. */
json_t *events_add(json_t *events, const char *kind, json_t *summary);
