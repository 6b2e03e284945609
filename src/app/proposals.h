/* The operator's queue: entries that the evidence says should become legacy or be delisted. It is
 * derived, so a proposal goes away by itself when its warning clears. */
#pragma once

#include "app/app.h"

/* [{id, name, state, to, warning, reason, observed_at, source}], by id, with one for each entry.
 * The caller unrefs. */
MUST_CHECK json_t *proposals_list(App *app, GError **error);

typedef enum {
    PROPOSAL_ACCEPT,
    PROPOSAL_DISMISS,
} ProposalAnswer;

/* Answers the proposal of each of the NULL-ended entries, for all or for none, and gives those
 * proposals. Accepting without a `reason` records the proposal's own. The caller unrefs. */
MUST_CHECK json_t *proposals_answer(App *app, const char *const *references, ProposalAnswer answer,
                                    const char *reason, GError **error);
