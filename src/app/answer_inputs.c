#include "app/answer_inputs.h"

#include "rules/lapse.h"
#include "store/changes.h"
#include "store/entry_table.h"

AnswerInputs *answer_inputs_new(void)
{
    AnswerInputs *inputs = g_new(AnswerInputs, 1);
    *inputs = (AnswerInputs){.names = json_array(), .until = G_MAXINT64};
    return inputs;
}

void answer_inputs_free(AnswerInputs *inputs)
{
    if (inputs)
        json_decref(inputs->names);
    g_free(inputs);
}

void answer_inputs_add_entry(AnswerInputs *inputs, const Entry *entry, const RuleContext *context)
{
    if (!inputs)
        return;
    answer_inputs_add_name(inputs, changes_own_name(entry->first_row).text);
    answer_inputs_end_at(inputs, lapse_after(entry, context));
}

void answer_inputs_add_name(AnswerInputs *inputs, const char *name)
{
    if (!inputs || !name)
        return;
    inputs->are_stated = TRUE;
    g_autofree char *stored = stored_key(name);
    json_array_append_new(inputs->names, json_text(stored));
}

void answer_inputs_add_store(AnswerInputs *inputs)
{
    if (inputs)
        inputs->are_stated = inputs->is_whole_store = TRUE;
}

void answer_inputs_end_at(AnswerInputs *inputs, Instant until)
{
    if (!inputs)
        return;
    inputs->are_stated = TRUE;
    inputs->until = MIN(inputs->until, until);
}

void answer_inputs_add_all(AnswerInputs *inputs, const AnswerInputs *others)
{
    if (!inputs)
        return;
    inputs->are_stated |= others->are_stated;
    inputs->is_whole_store |= others->is_whole_store;
    inputs->until = MIN(inputs->until, others->until);
    json_array_extend(inputs->names, others->names);
}
