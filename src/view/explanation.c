#include "view/explanation.h"

#include "base/message.h"
#include "base/text.h"
#include "rules/lifecycle.h"

#include <math.h>

json_t *term_rule(const Term *term)
{
    ShortText reference = text_count(llround(term->reference));
    switch (term->shape) {
    case SHAPE_DECAY:
        return message_new(N_("[decay] %g × (1 − days ÷ %s), not below 0"), term->maximum,
                           reference.text);
    case SHAPE_LOGARITHM:
        return message_new(N_("[logarithm] %g × ln(1 + x) ÷ ln(1 + %s), at most %g"), term->maximum,
                           reference.text, term->maximum);
    case SHAPE_SHARE:
        return term->reference == 1 ? message_new("%g × x", term->maximum)
                                    : message_new("%g × x ÷ %s", term->maximum, reference.text);
    default:
        return message_new(N_("[if_present] %g if present"), term->maximum);
    }
}

static json_t *days_before_observed(gint64 days)
{
    return message_new(N_("[before_observed] (%s %s before it was observed)"),
                       text_count(days).text, days == 1 ? "day" : "days");
}

static json_t *value_in_words(const SignalDefinition *definition, const Signal *signal)
{
    const json_t *value = signal->value;
    if (!value)
        return json_text(signal->outcome == OUTCOME_NOT_APPLICABLE ? N_("does not apply")
                         : signal->outcome == OUTCOME_ABSENT       ? N_("none on record")
                                                                   : "unknown");
    gint64 days = definition->type == SIGNAL_TYPE_TIME ? days_since_push(signal) : 0;
    switch (definition->type) {
    case SIGNAL_TYPE_COUNT:
        return json_text(text_count(json_integer_value(value)).text);
    case SIGNAL_TYPE_NUMBER:
        return definition->maximum == 1
                   ? message_new("%g%%", json_number_value(value) * 100)
                   : message_new(N_("[out_of] %g of %g"), json_number_value(value),
                                 definition->maximum);
    case SIGNAL_TYPE_FLAG:
        return json_text(json_is_true(value) ? "yes" : "no");
    case SIGNAL_TYPE_TIME:
        return message_new(N_("[dated] %.10s %p"), json_string_value(value),
                           days_before_observed(days));
    default:
        if (text_equal(json_string_value(value), "NOASSERTION"))
            return json_text(N_("present, not identified"));
        return json_text(licence_counts(value) ? json_string_value(value) : "none");
    }
}

static json_t *input_of_signal(const Entry *entry, SignalId id, Instant now)
{
    const Signal *signal = &entry->signals[id];

    gboolean is_dated = signal->observed_at != INSTANT_UNKNOWN;
    json_t *input = json_pack(
        "{s:s, s:s, s:n, s:o, s:b, s:b, s:n}", "signal", signal_definitions[id].name, "label",
        signal_definitions[id].label, "text", "age_days",
        is_dated ? json_integer(whole_days_between(signal->observed_at, now)) : json_null(),
        "is_known", signal->value != NULL, "last_attempt_failed",
        signal->outcome == OUTCOME_UNAVAILABLE || signal->outcome == OUTCOME_ERROR, "reason");
    member_set_message(input, "text", value_in_words(&signal_definitions[id], signal));
    json_object_update_new(input, signal_to_json(signal));
    return input;
}

static json_t *input_of_term(const Entry *entry, const Term *term, Instant now)
{
    json_t *input = input_of_signal(entry, term->signal, now);

    if (entry->signals[term->signal].value)
        member_set(input, "points", json_real(round(term_points(term, entry) * 100) / 100));
    else
        member_set(input, "points", NULL);
    member_set(input, "maximum", json_real(term->maximum));
    member_set_message(input, "rule", term_rule(term));
    return input;
}

static json_t *identity_input(const char *label, const char *text, double points, double maximum)
{
    return json_pack("{s:n, s:s, s:s, s:s, s:b, s:n, s:n, s:n, s:n, s:f, s:f}", "signal", "label",
                     label, "value", text, "text", text, "is_known", TRUE, "source", "observed_at",
                     "age_days", "rule", "points", points, "maximum", maximum);
}

static json_t *inputs_of_dimension(const TrustMethod *method, const Entry *entry,
                                   const Trust *trust, Dimension dimension, Instant now)
{
    State state = lifecycle_state(entry);
    if (dimension == DIMENSION_IDENTITY)
        return json_pack("[o, o]",
                         identity_input(N_("Evidence grade"), trust->grade->letter,
                                        trust->grade->points, method->grades[0].points),
                         identity_input(N_("Lifecycle state"), state_name(state),
                                        state_points(state), state_points(STATE_LISTED)));
    json_t *inputs = json_array();
    for (const Term *term = method->terms; term->maximum > 0; term++)
        if (term->dimension == dimension)
            json_array_append_new(inputs, input_of_term(entry, term, now));
    return inputs;
}

typedef struct {
    const char *when_unknown;
    const char *when_known;
} Advice;

static const Advice advice[SIGNAL_COUNT] = {
    [SIGNAL_STARS] = {N_("Collect the repository's stars"), N_("Gain stars")},
    [SIGNAL_PUSHED_AT] = {N_("Collect the date of the last push"), N_("Push to the repository")},
    [SIGNAL_COMMITS] = {N_("Collect the count of recent commits"),
                        N_("Commit to the default branch more often")},
    [SIGNAL_LICENSE] = {N_("Collect the repository's licence"), N_("Add an open-source licence")},
    [SIGNAL_DOWNLOADS] = {N_("Name an npm or PyPI package, so that its downloads are counted"),
                          N_("Gain package downloads")},
    [SIGNAL_OPENSSF_SCORE] = {N_("Publish an OpenSSF Scorecard result for the repository"),
                              N_("Mend what the OpenSSF Scorecard checks report")},
    [SIGNAL_PROVENANCE] = {N_("Name a package that is published with provenance"),
                           N_("Publish the package with provenance")},
    [SIGNAL_SIGNED_RATIO] = {N_("Collect the share of signed commits"), N_("Sign commits")},
    [SIGNAL_MENTIONS] = {N_("Give a Hacker News search term, which adds a type of evidence")},
    [SIGNAL_PUBLIC_ACTIONS] = {N_(
        "Give a fingerprint of the agent's public actions, which adds a type of evidence")},
};

static json_t *improvements_of(const TrustMethod *method, const Entry *entry, double score)
{
    json_t *improvements = json_array();
    for (int id = 0; id < SIGNAL_COUNT; id++) {
        gboolean is_known = entry->signals[id].value != NULL;
        const char *words = is_known ? advice[id].when_known : advice[id].when_unknown;
        double gain =
            words ? round_to_tenths(trust_by(method, entry, SIGNAL_BIT(id)).score - score) : 0;
        if (gain <= 0)
            continue;
        size_t place = 0;
        while (member_number(json_array_get(improvements, place), "gain", 0) >= gain)
            place++;
        json_array_insert_new(improvements, place,
                              json_pack("{s:s, s:f, s:b, s:s}", "signal",
                                        signal_definitions[id].name, "gain", gain, "is_known",
                                        is_known, "advice", words));
    }
    return improvements;
}

static void explain_scores(json_t *explanation, const TrustMethod *method, const Entry *entry,
                           const Trust *trust, Instant now)
{
    Trust ceiling = trust_by(method, entry, unknown_signals(entry));
    for (int i = 0; i < DIMENSION_COUNT; i++) {
        Dimension dimension = (Dimension)i;
        json_array_append_new(member_get(explanation, "dimensions"),
                              json_pack("{s:s, s:f, s:f, s:f, s:o}", "name",
                                        dimension_name(dimension), "points", trust->dimensions[i],
                                        "ceiling", ceiling.dimensions[i], "maximum",
                                        dimension_maximum(method, dimension), "inputs",
                                        inputs_of_dimension(method, entry, trust, dimension, now)));
    }
    for (const Term *term = method->health_terms; term->maximum > 0; term++)
        json_array_append_new(member_get(explanation, "health_inputs"),
                              input_of_term(entry, term, now));
    member_set(explanation, "improvements", improvements_of(method, entry, trust->score));
}

json_t *explanation_of(const Entry *entry, Instant now)
{
    return explanation_by(&present_trust, entry, now);
}

json_t *explanation_by(const TrustMethod *method, const Entry *entry, Instant now)
{
    json_t *explanation = json_pack("{s:[], s:[], s:[], s:[], s:[]}", "dimensions", "health_inputs",
                                    "improvements", "evidence_types", "evidence");
    Trust trust = trust_by(method, entry, 0);
    if (trust.is_scored)
        explain_scores(explanation, method, entry, &trust, now);
    for (int type = 0; type < EVIDENCE_TYPE_COUNT; type++)
        json_array_append_new(member_get(explanation, "evidence_types"),
                              json_pack("{s:s, s:b}", "label",
                                        evidence_type_label((EvidenceType)type), "is_present",
                                        trust.has_evidence[type]));
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (!signal_definitions[id].is_detail && !signal_definitions[id].is_internal)
            json_array_append_new(member_get(explanation, "evidence"),
                                  input_of_signal(entry, (SignalId)id, now));
    return explanation;
}
