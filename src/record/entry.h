/* What the record adds up to for one entry. Publications carry all of it, so it holds nothing
 * private. Only rules/fold.h changes it. */
#pragma once

#include "record/signal.h"
#include "record/state.h"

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
    json_t *axes; /* each axis's state, by its name */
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

/* Borrowed; NULL until the axis has stored something. */
json_t *entry_axis_state(const Entry *entry, const char *axis);

/* The published form, whole and in its two parts. The caller frees each result. */
json_t *entry_to_json(const Entry *entry);
json_t *entry_to_json_without_signals(const Entry *entry);
json_t *entry_signals_to_json(const Entry *entry);
MUST_CHECK Entry *entry_from_json(const json_t *json, GError **error);
