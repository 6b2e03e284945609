/* Working out what a decision about a target would cover, and what it would accept. */
#pragma once

#include "app/lookup/lookup.h"
#include "rules/company/decision.h"

typedef struct {
    Decision *decision; /* with its target, scopes and what was seen; nothing is recorded */
    Entry *entry;       /* that the target names, public or not; or NULL */
    json_t *details;    /* {tools, instructions} that were seen, or NULL */
    json_t *declared;   /* the same as its source declares them, or NULL */
    char *malware;      /* the record that forbids an allowance, or NULL */
} DecisionDraft;

void decision_draft_clear(DecisionDraft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DecisionDraft, decision_draft_clear)

typedef struct {
    const char *target;
    const json_t *inspection; /* of the target, in place of the registry's own; may be NULL */
    gboolean is_block;
    gboolean is_public;   /* the asker must learn nothing of private entries */
    const char *registry; /* another from which the same package is covered, or NULL */
} DraftQuestion;

/* A target that could mean several things is ERROR_INPUT for an allowance, and all of them for a
 * block. */
MUST_CHECK gboolean decision_draft(App *app, const DraftQuestion *question, DecisionDraft *draft,
                                   GError **error);

/* The scope whose release is to be fetched before deciding: the target's own package, or else an
 * entry's first one of which no release has been seen. May be NULL. */
Naming *decision_scope_to_inspect(const Decision *decision);

/* With what an inspection, which may be NULL, has found; its advisories join the evidence. The
 * caller frees. */
Ruling *ruling_with_inspection(const Policy *policy, Evidence *evidence, const json_t *inspection,
                               Instant now);

/* Of all that the decision would cover and accept, for a form to repeat. */
Digest decision_draft_digest(const DecisionDraft *draft);
