#include "rules/signal_fold.h"

#include "base/message.h"
#include "base/text.h"
#include "rules/sources/packages.h"
#include "rules/trust.h"

static void take_answer(Signal *signal, const Row *row, Instant observed_at, json_t *value)
{
    signal_clear(signal);
    signal->value = json_incref(value);
    signal->observed_at = observed_at;
    signal->source = g_strdup(row->actor);
    signal->imported = member_is_true(row->body, "imported");
    signal->outcome = OUTCOME_OK;
}

static gboolean keeps_last_value(const json_t *said)
{
    return outcome_is_failure(outcome_parse(member_text(said, "outcome"))) ||
           member_is_true(said, "stands");
}

static void take_non_answer(Signal *signal, const Row *row, Instant observed_at, const json_t *said)
{
    if (!keeps_last_value(said))
        take_answer(signal, row, observed_at, NULL);
    if (!signal->source)
        signal->source = g_strdup(row->actor);
    signal->outcome = outcome_parse(member_text(said, "outcome"));
    json_decref(signal->reason);
    signal->reason = member_message(said, "reason");
}

/* Whether its date is that of the source's latest word, so that the same word again renews it. */
static gboolean is_live_answer(const Signal *signal)
{
    if (signal->imported || signal->observed_at == INSTANT_UNKNOWN)
        return FALSE;
    return signal->value ? signal->outcome == OUTCOME_OK : !outcome_is_failure(signal->outcome);
}

void signals_settle(Entry *entry)
{
    for (int id = 0; id < SIGNAL_COUNT && !entry_links_count(entry); id++)
        if (id != SIGNAL_BACKLINK && !entry->signals[id].imported)
            signal_clear(&entry->signals[id]);
    packages_lend(entry);
}

gboolean signal_is_misdated(const Signal *signal, Instant now)
{
    return signal->observed_at > now + 2 * DAY_SECONDS;
}

gboolean signals_are_ahead_of(const Entry *entry, const Row *row)
{
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (entry->signals[id].observed_at > row->at)
            return TRUE;
    return FALSE;
}

/* The order of the record is surer than any clock: what it already holds is not from the future. */
static gboolean outranks(const Signal *signal, const Row *row, Instant observed_at)
{
    if (signal->observed_at <= row->at || !member_is_true(row->body, CLOCK_SET_BACK))
        return observed_at < signal->observed_at;
    return !signal_is_misdated(signal, row->at) && observed_at < row->at - HOUR_SECONDS;
}

static SignalSet signals_named(const json_t *names)
{
    SignalSet named = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        int id = signal_find(json_string_value(json_array_get(names, i)));
        named |= id < 0 ? 0 : SIGNAL_BIT(id);
    }
    return named;
}

void signals_observe(Entry *entry, const Row *row)
{
    Instant observed_at = member_instant(row->body, "observed_at");
    if (observed_at == INSTANT_UNKNOWN)
        observed_at = row->at;
    const json_t *values = member_get(row->body, "signals");
    const json_t *outcomes = member_get(row->body, "outcomes");
    SignalSet unchanged = signals_named(member_get(row->body, "unchanged"));

    for (int id = 0; id < SIGNAL_COUNT; id++) {
        Signal *signal = &entry->signals[id];
        const char *name = signal_definitions[id].name;
        if (outranks(signal, row, observed_at))
            continue;
        /* No row names a total over packages, which gives way only by its date. */
        if (signal_definitions[id].subject == SUBJECT_PACKAGES && signal->imported &&
            signal_is_misdated(signal, row->at) && member_is_true(row->body, CLOCK_SET_BACK))
            signal->observed_at = row->at - HOUR_SECONDS;
        if (values && member_get(values, name))
            take_answer(signal, row, observed_at, member_get(values, name));
        else if (outcomes && member_get(outcomes, name))
            take_non_answer(signal, row, observed_at, member_get(outcomes, name));
        else if ((unchanged & SIGNAL_BIT(id)) && is_live_answer(signal))
            signal->observed_at = observed_at;
    }
    signals_settle(entry);
}

static News news_of(const Signal *known, const Row *row, const json_t *value, const json_t *said)
{
    gboolean is_same_source = is_live_answer(known) && text_equal(known->source, row->actor);
    if (value)
        return is_same_source && json_same(known->value, value) ? NEWS_CONFIRMED : NEWS_CHANGED;
    if (!said)
        return NEWS_NONE;
    if (known->outcome != outcome_parse(member_text(said, "outcome")) ||
        !text_equal(message_text(known->reason), member_text(said, "reason")))
        return NEWS_CHANGED;
    if (keeps_last_value(said))
        return NEWS_NONE;
    return is_same_source ? NEWS_CONFIRMED : NEWS_CHANGED;
}

News signals_news(const Entry *entry, const Row *row)
{
    const json_t *values = member_get(row->body, "signals");
    const json_t *outcomes = member_get(row->body, "outcomes");
    News most = NEWS_NONE;
    for (int id = 0; id < SIGNAL_COUNT; id++) {
        const char *name = signal_definitions[id].name;
        News news =
            news_of(&entry->signals[id], row, member_get(values, name), member_get(outcomes, name));
        most = MAX(most, news);
    }
    return most;
}

#define SUBJECT_BIT(subject) (1U << (subject))

static unsigned subjects_of_claim(const char *field)
{
    const unsigned of_any_package = SUBJECT_BIT(SUBJECT_PACKAGES) | SUBJECT_BIT(SUBJECT_LINKS);
    if (text_equal(field, "repo"))
        return SUBJECT_BIT(SUBJECT_REPO) | SUBJECT_BIT(SUBJECT_LINKS);
    if (text_equal(field, "npm_package") || text_equal(field, "npm_registry"))
        return SUBJECT_BIT(SUBJECT_NPM_PACKAGE) | of_any_package;
    if (text_equal(field, "pypi_package") || text_equal(field, "pypi_registry"))
        return SUBJECT_BIT(SUBJECT_PYPI_PACKAGE) | of_any_package;
    if (text_equal(field, "hn_search_term"))
        return SUBJECT_BIT(SUBJECT_SEARCH_TERM);
    return text_equal(field, "fingerprints") ? SUBJECT_BIT(SUBJECT_FINGERPRINTS) : 0;
}

gboolean signals_depend_on_claim(const char *field)
{
    return subjects_of_claim(field) != 0;
}

gboolean row_changes_subject(const Row *row)
{
    json_t *fields = row_is_about(row, TOPIC_CLAIMS) ? member_get(row->body, "fields") : NULL;
    for (void *at = json_object_iter(fields); at; at = json_object_iter_next(fields, at))
        if (signals_depend_on_claim(json_object_iter_key(at)))
            return !member_is_true(row->body, "renamed");
    return FALSE;
}

void signals_forget_for_claim(Entry *entry, const char *field)
{
    unsigned subjects = subjects_of_claim(field);
    /* Without a search term, mentions were counted by the repository's address. */
    if (text_equal(field, "repo") && !entry_claim(entry, "hn_search_term") &&
        !entry->signals[SIGNAL_MENTIONS].imported)
        subjects |= SUBJECT_BIT(SUBJECT_SEARCH_TERM);
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (subjects & SUBJECT_BIT(signal_definitions[id].subject))
            signal_clear(&entry->signals[id]);
}
