/* Moves that the evidence suggests but only an operator may make. */
#pragma once

#include "rules/lifecycle.h"

typedef struct {
    const char *warning; /* the id of the WarningRule that prompts it */
    State to;
    gboolean applies_to_legacy;
} ProposalRule;

extern const ProposalRule proposal_rules[]; /* the weightiest first; ended by {0} */

/* The warning that prompts this proposal for the entry, or NULL when it does not apply. */
const WarningRule *proposal_cause(const ProposalRule *rule, const Entry *entry);
