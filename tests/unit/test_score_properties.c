/* What must hold of the scores for any evidence. The cases are random, from a fixed seed. */
#include "rules/fold.h"
#include "rules/trust.h"

#include <math.h>

enum {
    SEED = 11,
    CASES = 1500,
    UNKNOWN = -1,
};

#define OBSERVED_AT instant_from_date(2026, 5, 26)

static const SignalId inputs[] = {
    SIGNAL_STARS,        SIGNAL_FORKS,     SIGNAL_PUSHED_AT,      SIGNAL_COMMITS,
    SIGNAL_LICENSE,      SIGNAL_DOWNLOADS, SIGNAL_OPENSSF_SCORE,  SIGNAL_PROVENANCE,
    SIGNAL_SIGNED_RATIO, SIGNAL_MENTIONS,  SIGNAL_PUBLIC_ACTIONS,
};

/* How good each input is, from 0 to 1, or UNKNOWN. */
typedef struct {
    double merit[G_N_ELEMENTS(inputs)];
    State state;
} Evidence;

/* The range passes each limit of the method: counts to 10^15, pushes from years ago to tomorrow. */
static json_t *value_for(const SignalDefinition *signal, double merit)
{
    switch (signal->type) {
    case SIGNAL_TYPE_COUNT:
        return json_integer(llround(pow(10, 15 * merit * merit)) - 1);
    case SIGNAL_TYPE_NUMBER:
        return json_real(signal->maximum * merit);
    case SIGNAL_TYPE_TIME:
        return json_instant(OBSERVED_AT + DAY_SECONDS -
                            llround(pow(1 - merit, 3) * 1000 * DAY_SECONDS));
    case SIGNAL_TYPE_FLAG:
        return json_boolean(merit >= 0.5);
    default:
        return json_string(merit >= 0.5 ? "MIT" : "NONE");
    }
}

static double random_merit(GRand *random, double least)
{
    switch (g_rand_int_range(random, 0, 8)) {
    case 0:
        return least;
    case 1:
        return 1;
    default:
        return g_rand_double_range(random, least, 1);
    }
}

static Evidence random_evidence(GRand *random)
{
    static const State states[] = {STATE_CANDIDATE, STATE_LISTED, STATE_VERIFIED, STATE_LEGACY};
    Evidence evidence = {.state = states[g_rand_int_range(random, 0, G_N_ELEMENTS(states))]};
    double share_known = g_rand_double_range(random, 0, 1.2);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        evidence.merit[i] = g_rand_double(random) < share_known ? random_merit(random, 0) : UNKNOWN;
    return evidence;
}

static void observe(Entry *entry, const char *member, json_t *said)
{
    g_autoptr(json_t) body = json_pack("{s:o}", member, said);
    entry_apply(
        entry,
        &(Row){ROW_OBSERVATION, TOPIC_SIGNALS, "test", body, entry->last_row + 1, OBSERVED_AT},
        NULL);
}

static Entry *entry_with(const Evidence *evidence)
{
    g_autoptr(json_t) admission =
        json_pack("{s:{s:s, s:s}, s:s, s:s}", "fields", "name", "Tool", "repo", "acme/tool",
                  "admitted", "import", "state", state_name(evidence->state));
    Entry *entry = entry_new("tool");
    entry_apply(entry, &(Row){ROW_CLAIM, TOPIC_CLAIMS, "test", admission, 1, OBSERVED_AT}, NULL);

    json_t *signals = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        if (evidence->merit[i] >= 0)
            member_set(signals, signal_definitions[inputs[i]].name,
                       value_for(&signal_definitions[inputs[i]], evidence->merit[i]));
    g_autoptr(json_t) body = json_pack("{s:o, s:b}", "signals", signals, "imported", TRUE);
    entry_apply(entry, &(Row){ROW_OBSERVATION, TOPIC_SIGNALS, "import", body, 2, OBSERVED_AT},
                NULL);
    return entry;
}

static double ceiling_of(const Entry *entry)
{
    return trust_assuming(entry, unknown_signals(entry)).score;
}

static void scores_stay_in_range_and_add_up(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    double lowest = 100, highest = 0;
    for (int n = 0; n < CASES; n++) {
        Evidence evidence = random_evidence(random);
        g_autoptr(Entry) entry = entry_with(&evidence);
        Trust trust = trust_of(entry);
        double sum = 0;
        for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
            g_assert_cmpfloat(trust.dimensions[dimension], >=, 0);
            g_assert_cmpfloat(trust.dimensions[dimension], <=,
                              dimension_maximum(&present_trust, (Dimension)dimension));
            sum += trust.dimensions[dimension];
        }
        g_assert_cmpfloat_with_epsilon(trust.score, sum, 1e-9);
        g_assert_cmpfloat(trust.score, <=, ceiling_of(entry));
        g_assert_cmpfloat(ceiling_of(entry), <=, 100);
        g_assert_true(health_of(entry) >= 0 && health_of(entry) <= 100);
        lowest = fmin(lowest, trust.score);
        highest = fmax(highest, trust.score);
    }
    g_assert_true(lowest < 5 && highest > 90);
}

static void better_or_further_evidence_never_lowers_a_score(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    int rises = 0;
    for (int n = 0; n < CASES; n++) {
        Evidence evidence = random_evidence(random);
        g_autoptr(Entry) before = entry_with(&evidence);
        double *merit = &evidence.merit[(size_t)n % G_N_ELEMENTS(inputs)];
        *merit = random_merit(random, fmax(*merit, 0));
        g_autoptr(Entry) after = entry_with(&evidence);

        g_assert_cmpfloat(trust_of(after).score, >=, trust_of(before).score);
        g_assert_cmpfloat(health_of(after), >=, health_of(before));
        g_assert_cmpfloat(trust_of(after).grade->points, >=, trust_of(before).grade->points);
        rises += trust_of(after).score > trust_of(before).score;
    }
    g_assert_cmpint(rises, >, CASES / 4);
}

static void the_ceiling_is_the_most_that_the_unknowns_can_bring(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int n = 0; n < CASES; n++) {
        Evidence partial = random_evidence(random), any = partial, best = partial;
        for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
            any.merit[i] = partial.merit[i] < 0 ? random_merit(random, 0) : partial.merit[i];
            best.merit[i] = partial.merit[i] < 0 ? 1 : partial.merit[i];
        }
        g_autoptr(Entry) entry = entry_with(&partial);
        g_autoptr(Entry) completed = entry_with(&any);
        g_autoptr(Entry) at_best = entry_with(&best);
        g_assert_cmpfloat(trust_of(completed).score, <=, ceiling_of(entry));
        g_assert_cmpfloat(trust_of(at_best).score, ==, ceiling_of(entry));
    }
}

static void a_failure_to_observe_changes_no_score(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int n = 0; n < CASES; n++) {
        Evidence evidence = random_evidence(random);
        g_autoptr(Entry) entry = entry_with(&evidence);
        g_autoptr(json_t) before = trust_to_json(entry);
        double health = health_of(entry);
        observe(entry, "outcomes",
                json_pack("{s:{s:s}}",
                          signal_definitions[g_rand_int_range(random, 0, SIGNAL_COUNT)].name,
                          "outcome", g_rand_boolean(random) ? "unavailable" : "error"));
        g_autoptr(json_t) after = trust_to_json(entry);
        g_assert_true(json_equal(before, after));
        g_assert_cmpfloat(health_of(entry), ==, health);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scores/stay-in-range-and-add-up", scores_stay_in_range_and_add_up);
    g_test_add_func("/scores/never-fall-with-better-evidence",
                    better_or_further_evidence_never_lowers_a_score);
    g_test_add_func("/scores/ceiling-is-exact",
                    the_ceiling_is_the_most_that_the_unknowns_can_bring);
    g_test_add_func("/scores/ignore-failures-to-observe", a_failure_to_observe_changes_no_score);
    return g_test_run();
}
