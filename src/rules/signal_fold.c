#include "rules/signal_fold.h"

#include "base/text.h"

static gboolean is_failure(Outcome outcome)
{
    return outcome == OUTCOME_UNAVAILABLE || outcome == OUTCOME_ERROR;
}

static void take_answer(Signal *signal, const Row *row, Instant observed_at, json_t *value)
{
    signal_clear(signal);
    signal->value = json_incref(value);
    signal->observed_at = observed_at;
    signal->source = g_strdup(row->actor);
    signal->imported = member_is_true(row->body, "imported");
    signal->outcome = OUTCOME_OK;
}

static void take_non_answer(Signal *signal, const Row *row, Instant observed_at, const json_t *said)
{
    Outcome outcome = outcome_parse(member_text(said, "outcome"));
    if (!is_failure(outcome))
        take_answer(signal, row, observed_at, NULL);
    if (!signal->source)
        signal->source = g_strdup(row->actor);
    signal->outcome = outcome;
    g_free(signal->reason);
    signal->reason = g_strdup(member_text(said, "reason"));
}

void signals_observe(Entry *entry, const Row *row)
{
    Instant observed_at = member_instant(row->body, "observed_at");
    if (observed_at == INSTANT_UNKNOWN)
        observed_at = row->at;
    const json_t *values = member_get(row->body, "signals");
    const json_t *outcomes = member_get(row->body, "outcomes");

    for (int id = 0; id < SIGNAL_COUNT; id++) {
        Signal *signal = &entry->signals[id];
        if (observed_at < signal->observed_at)
            continue;
        json_t *value = member_get(values, signal_definitions[id].name);
        const json_t *non_answer = member_get(outcomes, signal_definitions[id].name);
        if (value)
            take_answer(signal, row, observed_at, value);
        else if (non_answer)
            take_non_answer(signal, row, observed_at, non_answer);
    }
}

static int subject_of_claim(const char *field)
{
    if (text_equal(field, "repo"))
        return SUBJECT_REPO;
    if (text_equal(field, "npm_package") || text_equal(field, "pypi_package"))
        return SUBJECT_PACKAGES;
    if (text_equal(field, "hn_search_term"))
        return SUBJECT_SEARCH_TERM;
    return text_equal(field, "fingerprints") ? SUBJECT_FINGERPRINTS : -1;
}

gboolean signals_depend_on_claim(const char *field)
{
    return subject_of_claim(field) >= 0;
}

void signals_forget_for_claim(Entry *entry, const char *field)
{
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if ((int)signal_definitions[id].subject == subject_of_claim(field))
            signal_clear(&entry->signals[id]);
}
