#include "collect/sources/source.h"

#include "base/message.h"
#include "base/text.h"

Inquiry *inquiry_new(const Entry *entry, const json_t *memo)
{
    Inquiry *inquiry = g_new(Inquiry, 1);
    *inquiry = (Inquiry){entry, memo, .signals = json_object(), .outcomes = json_object()};
    return inquiry;
}

void inquiry_free(Inquiry *inquiry)
{
    json_decref(inquiry->signals);
    json_decref(inquiry->outcomes);
    json_decref(inquiry->new_memo);
    g_clear_error(&inquiry->error);
    g_free(inquiry);
}

void inquiry_answer(Inquiry *inquiry, SignalId id, json_t *value)
{
    member_set(inquiry->signals, signal_definitions[id].name, value);
}

static json_t *set_outcome(Inquiry *inquiry, SignalId id, Outcome outcome, json_t *reason)
{
    json_t *said = json_pack("{ss}", "outcome", outcome_name(outcome));
    member_set_message(said, "reason", reason);
    member_set(inquiry->outcomes, signal_definitions[id].name, said);
    return said;
}

void inquiry_absent(Inquiry *inquiry, SignalId id, const char *reason)
{
    set_outcome(inquiry, id, OUTCOME_ABSENT, json_text(reason));
}

void inquiry_keep(Inquiry *inquiry, SignalId id, Outcome outcome, const char *reason)
{
    json_t *said = set_outcome(inquiry, id, outcome, json_text(reason));
    if (!outcome_is_failure(outcome))
        member_set(said, "stands", json_true());
}

void inquiry_fail(Inquiry *inquiry, const GError *error)
{
    if (!inquiry->error)
        inquiry->error = g_error_copy(error);
}

gboolean inquiry_found_nothing(const Inquiry *inquiry, SignalId id, const GError *error)
{
    return inquiry->entry->signals[id].value ? survey_error_is(error, SURVEY_NOT_FOUND)
                                             : survey_found_nothing(error);
}

static void name_the_unanswered(const Source *source, Inquiry *inquiry)
{
    if (survey_was_unasked(inquiry->error))
        return;
    gboolean is_ours = survey_error_is(inquiry->error, SURVEY_OUR_FAULT);
    for (SignalId id = 0; id < (SignalId)SIGNAL_COUNT; id++) {
        const char *name = signal_definitions[id].name;
        if (!(source->signals & SIGNAL_BIT(id)) || member_get(inquiry->signals, name) ||
            member_get(inquiry->outcomes, name))
            continue;
        if (!inquiry->error)
            survey_fail_shape(&inquiry->error);
        set_outcome(inquiry, id, is_ours ? OUTCOME_ERROR : OUTCOME_UNAVAILABLE,
                    survey_error_message(inquiry->error));
    }
}

/* An answer may depend on what was known before, so that has to agree too. */
static gboolean know_the_same(const Source *source, const Entry *a, const Entry *b)
{
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (source->signals & SIGNAL_BIT(id) &&
            !json_same(a->signals[id].value, b->signals[id].value))
            return FALSE;
    return TRUE;
}

static void copy_answers(Inquiry *to, const Inquiry *from)
{
    json_object_update(to->signals, from->signals);
    json_object_update(to->outcomes, from->outcomes);
    to->answered_by = from->answered_by;
    to->new_memo = json_incref(from->new_memo);
    to->error = from->error ? g_error_copy(from->error) : NULL;
}

/* For each inquiry, the first that is like it, which may be itself. Many skills and servers share
 * one repository. */
static GPtrArray *find_leaders(const Source *source, const GPtrArray *inquiries)
{
    GPtrArray *leaders = g_ptr_array_new();
    g_autoptr(GPtrArray) questions = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < inquiries->len; i++) {
        const Inquiry *inquiry = inquiries->pdata[i];
        g_ptr_array_add(questions, source->question(inquiry->entry));
        guint first = 0;
        while (first < i && !(text_equal(questions->pdata[first], questions->pdata[i]) &&
                              know_the_same(source, ((Inquiry *)inquiries->pdata[first])->entry,
                                            inquiry->entry)))
            first++;
        g_ptr_array_add(leaders, inquiries->pdata[first]);
    }
    return leaders;
}

void source_ask(const Source *source, Survey *survey, GPtrArray *inquiries)
{
    g_autoptr(GPtrArray) leaders = find_leaders(source, inquiries);
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    for (guint i = 0; i < inquiries->len; i++)
        if (leaders->pdata[i] == inquiries->pdata[i])
            g_ptr_array_add(distinct, inquiries->pdata[i]);

    if (source->ask_together)
        source->ask_together(survey, distinct);
    for (guint i = 0; source->ask && i < distinct->len; i++) {
        g_autoptr(GError) error = NULL;
        if (!source->ask(survey, distinct->pdata[i], &error))
            inquiry_fail(distinct->pdata[i], error);
    }

    for (guint i = 0; i < inquiries->len; i++)
        if (leaders->pdata[i] == inquiries->pdata[i])
            name_the_unanswered(source, inquiries->pdata[i]);
        else
            copy_answers(inquiries->pdata[i], leaders->pdata[i]);
}
