/* What the record adds up to for one entry. Publications carry all of it, so it holds nothing
 * private. Only rules/fold.h changes it. */
#pragma once

#include "record/signal.h"
#include "record/state.h"

/* The struct in which an axis keeps its state, and its published form. One that is all zero is
 * empty, and is not kept. */
typedef struct {
    size_t size;
    void (*read)(void *state, const json_t *json); /* into an empty one */
    void (*write)(json_t *json,
                  const void *state); /* into an empty object, which may share parts */
    void (*clear)(void *state);       /* optional; frees what it owns */
} StateForm;

typedef struct {
    const char *axis;
    const StateForm *form;
    void *state;
} AxisState;

typedef struct {
    char *id;
    gint64 first_row; /* 0 until the entry is in the record */
    gint64 last_row;
    Instant added_at;
    json_t *claims;       /* by field name */
    json_t *former_repos; /* its repository's names before a rename */
    char *credit;         /* who gathered its imported evidence */

    State decided_state; /* never STATE_WARNING; lifecycle_state() gives the present one */
    Instant decided_at;
    gboolean operator_decided; /* an operator has moved it, so imports no longer do */
    Admission admitted;
    gboolean hidden;
    char *hidden_via;       /* "withdrawal" or "upstream"; NULL when an operator hid it */
    gboolean is_submission; /* its claims are a stranger's */
    gboolean link_confirmed;

    Signal signals[SIGNAL_COUNT];
    GArray *axes; /* of AxisState; NULL for none */
} Entry;

Entry *entry_new(const char *id);
void entry_free(Entry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, entry_free)

/* Moves all that `lent` holds into a new entry, and leaves it only its id. The caller frees. */
Entry *entry_take(Entry *lent);

/* Changing either leaves the other as it was. The caller frees. */
Entry *entry_copy(const Entry *entry);

/* An empty array that owns its `Entry *`. The caller unrefs. */
GPtrArray *entries_new(void);

/* Borrowed; NULL when there is no such claim or it is not text. */
const char *entry_claim(const Entry *entry, const char *field);
const char *entry_name(const Entry *entry); /* never NULL */
const char *entry_kind(const Entry *entry); /* never NULL */

/* Whether the repository and packages that it names may lend it their signals. */
gboolean entry_links_count(const Entry *entry);

/* The repository, when its links count; else NULL. */
const char *entry_own_repo(const Entry *entry);

/* When its newest value was observed; INSTANT_UNKNOWN when it has none. */
Instant entry_observed_at(const Entry *entry);

/* Who gathered its imported evidence, for as long as some of that is in use; else NULL. */
const char *entry_credit(const Entry *entry);

/* Borrowed; NULL while that axis's state is empty. */
void *entry_axis_state(const Entry *entry, const char *axis);

/* Takes `state`, in place of the one that the axis had. NULL drops that. */
void entry_set_axis_state(Entry *entry, const char *axis, const StateForm *form, void *state);

/* The same from its published form. */
void entry_read_axis_state(Entry *entry, const char *axis, const StateForm *form,
                           const json_t *json);

/* The published form of each state, by its axis's name. The caller unrefs. */
json_t *entry_axes_to_json(const Entry *entry);
