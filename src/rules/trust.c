#include "rules/trust.h"

#include "base/text.h"

#include <math.h>

double round_to_tenths(double value)
{
    double tenths = nearbyint(value * 10);
    if (!(fabs(tenths) < 1e9))
        return g_ascii_strtod(text_tenths(value).text, NULL);
    /* As printing would round: a product that came out as a half may have been on either side. */
    double error = fabs(value * 10 - tenths) == 0.5 ? fma(value, 10, -(value * 10)) : 0;
    if (error != 0)
        tenths = error > 0 ? ceil(value * 10) : floor(value * 10);
    return tenths / 10;
}

gboolean licence_counts(const json_t *licence)
{
    return json_is_string(licence) && !text_equal(json_string_value(licence), "NONE");
}

gint64 days_since_push(const Signal *push)
{
    Instant pushed_at;
    if (!instant_parse(json_string_value(push->value), &pushed_at))
        return 0;
    return whole_days_between(pushed_at, push->observed_at);
}

/* A repository, package or search term lends nothing to a stranger who merely names it. */
static const json_t *value_of(const Entry *entry, SignalId id)
{
    return entry_links_count(entry) ? entry->signals[id].value : NULL;
}

double term_points(const Term *term, const Entry *entry)
{
    const json_t *value = value_of(entry, term->signal);
    if (!value)
        return 0;
    double share = 0;
    switch (term->shape) {
    case SHAPE_DECAY:
        share = 1 - (double)days_since_push(&entry->signals[term->signal]) / term->reference;
        break;
    case SHAPE_LOGARITHM:
        share = log(1 + fmax(0, json_number_value(value))) / log(1 + term->reference);
        break;
    case SHAPE_SHARE:
        share = json_number_value(value) / term->reference;
        break;
    case SHAPE_PRESENCE:
        share = json_is_true(value) || licence_counts(value);
        break;
    }
    return CLAMP(share, 0, 1) * term->maximum;
}

double state_points(State state)
{
    if (state == STATE_LISTED || state == STATE_VERIFIED || state == STATE_WARNING)
        return 5;
    return state == STATE_LEGACY ? 2 : 0;
}

static gboolean is_known(const Entry *entry, SignalId id, SignalSet at_best)
{
    return value_of(entry, id) || (at_best & SIGNAL_BIT(id));
}

static void grade_evidence(const TrustMethod *method, Trust *trust, const Entry *entry,
                           SignalSet at_best)
{
    gboolean *has = trust->has_evidence;
    has[EVIDENCE_REPOSITORY] = trust->is_scored;
    has[EVIDENCE_DOWNLOADS] = is_known(entry, SIGNAL_DOWNLOADS, at_best);
    has[EVIDENCE_SUPPLY_CHAIN] = is_known(entry, SIGNAL_OPENSSF_SCORE, at_best) ||
                                 json_is_true(value_of(entry, SIGNAL_PROVENANCE)) ||
                                 (at_best & SIGNAL_BIT(SIGNAL_PROVENANCE));
    has[EVIDENCE_PUBLIC_ACTIONS] = is_known(entry, SIGNAL_PUBLIC_ACTIONS, at_best);
    has[EVIDENCE_MENTIONS] = is_known(entry, SIGNAL_MENTIONS, at_best);

    int count = 0;
    for (int type = 0; type < EVIDENCE_TYPE_COUNT; type++)
        count += has[type];
    trust->grade = method->grades;
    while (count < trust->grade->signal_types)
        trust->grade++;
}

Trust trust_by(const TrustMethod *method, const Entry *entry, SignalSet at_best)
{
    Trust trust = {.is_scored = entry_own_repo(entry) != NULL};
    grade_evidence(method, &trust, entry, at_best);
    if (!trust.is_scored)
        return trust;

    for (const Term *term = method->terms; term->maximum > 0; term++)
        trust.dimensions[term->dimension] +=
            at_best & SIGNAL_BIT(term->signal) ? term->maximum : term_points(term, entry);
    trust.dimensions[DIMENSION_IDENTITY] = trust.grade->points + state_points(entry->decided_state);

    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        trust.dimensions[dimension] = round_to_tenths(trust.dimensions[dimension]);
        trust.score += trust.dimensions[dimension];
    }
    trust.score = round_to_tenths(trust.score);
    return trust;
}

Trust trust_assuming(const Entry *entry, SignalSet at_best)
{
    return trust_by(&present_trust, entry, at_best);
}

Trust trust_of(const Entry *entry)
{
    return trust_assuming(entry, 0);
}

gboolean trust_is_measured(const Entry *entry)
{
    for (const Term *term = trust_terms; term->maximum > 0; term++)
        if (entry->signals[term->signal].value)
            return entry_own_repo(entry) != NULL;
    return FALSE;
}

SignalSet unknown_signals(const Entry *entry)
{
    SignalSet unknown = 0;
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (!entry->signals[id].value && entry->signals[id].outcome != OUTCOME_NOT_APPLICABLE)
            unknown |= SIGNAL_BIT(id);
    return unknown;
}

static double health_by(const TrustMethod *method, const Entry *entry)
{
    double health = 0;
    for (const Term *term = method->health_terms; term->maximum > 0; term++)
        health += round_to_tenths(term_points(term, entry));
    return round_to_tenths(health);
}

double health_of(const Entry *entry)
{
    return health_by(&present_trust, entry);
}

static json_t *score_or_null(gboolean is_scored, double score)
{
    return is_scored ? json_real(score) : json_null();
}

json_t *trust_json_by(const TrustMethod *method, const Entry *entry)
{
    Trust trust = trust_by(method, entry, 0);
    json_t *breakdown = json_object();
    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        member_set(breakdown, dimension_name((Dimension)dimension),
                   score_or_null(trust.is_scored, trust.dimensions[dimension]));

    double ceiling = trust_by(method, entry, unknown_signals(entry)).score;
    return json_pack("{s:o, s:o, s:s, s:o, s:s}", "score",
                     score_or_null(trust.is_scored, trust.score), "ceiling",
                     score_or_null(trust.is_scored, ceiling), "grade", trust.grade->letter,
                     "breakdown", breakdown, "version", method->version);
}

json_t *health_json_by(const TrustMethod *method, const Entry *entry)
{
    return json_pack("{s:o}", "score",
                     score_or_null(entry_own_repo(entry) != NULL, health_by(method, entry)));
}

json_t *trust_to_json(const Entry *entry)
{
    return trust_json_by(&present_trust, entry);
}

json_t *health_to_json(const Entry *entry)
{
    return health_json_by(&present_trust, entry);
}

double dimension_maximum(const TrustMethod *method, Dimension dimension)
{
    if (dimension == DIMENSION_IDENTITY)
        return method->grades[0].points + state_points(STATE_LISTED);
    double maximum = 0;
    for (const Term *term = method->terms; term->maximum > 0; term++)
        maximum += term->dimension == dimension ? term->maximum : 0;
    return maximum;
}

const char *dimension_name(Dimension dimension)
{
    static const char *const names[DIMENSION_COUNT] = {"activity", "adoption", "transparency",
                                                       "safety", "identity"};
    return names[dimension];
}

const char *evidence_type_label(EvidenceType type)
{
    static const char *const labels[EVIDENCE_TYPE_COUNT] = {
        "Repository", "Downloads", "Scorecard or provenance", "Public actions",
        "Hacker News mentions"};
    return labels[type];
}
