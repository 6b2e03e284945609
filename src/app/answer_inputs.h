/* What an answer rests on, which tells a cache how long it stays true. An answer that states no
 * inputs is kept until the second ends or anything is stored; one that states any must state all
 * but the policy and the keys, a change to which ends every answer.
 * The functions that add accept NULL, for an answer that nobody will keep. */
#pragma once

#include "rules/axis.h"

typedef struct {
    gboolean are_stated;
    gboolean is_whole_store; /* it may change with anything that is stored */
    json_t *names;           /* a list of the names that store/changes.h reports */
    Instant until;           /* the first time at which the clock alone could change it */
} AnswerInputs;

AnswerInputs *answer_inputs_new(void);
void answer_inputs_free(AnswerInputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AnswerInputs, answer_inputs_free)

/* This entry, as its ENTRY stands at the context's time. */
void answer_inputs_add_entry(AnswerInputs *inputs, const Entry *entry, const RuleContext *context);

/* Whichever entries come to have this id, or this key of rules/identity.h. Each that has it already
 * must be added by itself. */
void answer_inputs_add_name(AnswerInputs *inputs, const char *name);

/* Anything that is stored, but not the clock. */
void answer_inputs_add_store(AnswerInputs *inputs);

void answer_inputs_end_at(AnswerInputs *inputs, Instant until);
void answer_inputs_add_all(AnswerInputs *inputs, const AnswerInputs *others);
