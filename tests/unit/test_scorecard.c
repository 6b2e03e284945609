#include "formats/attestations/keyring.h"
#include "formats/reviews/schema_check.h"
#include "formats/reviews/scorecard_file.h"
#include "rules/reviews/known_checks.h"
#include "rules/reviews/measures.h"
#include "rules/reviews/scorecard.h"
#include "support/expect.h"

static void tiers_change_at_their_thresholds(void)
{
    const double scores[] = {100, 90, 89.99, 70, 69.5, 40, 39.9, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(scores); i++)
        g_assert_cmpstr(scorecard_tier(scores[i]), ==, review_tiers[i / 2].name);
}

static void an_untested_check_counts_neither_way(void)
{
    g_autoptr(json_t) checks = test_json("[{'id': 'a', 'pass': true}, {'id': 'b', 'pass': false},"
                                         " {'id': 'c', 'pass': null}]");
    g_autoptr(json_t) weights = test_json("{'a': 6, 'c': 100, '*': 2}");
    g_autoptr(json_t) nothing = test_json("{'*': 0}");
    int score = 0;
    g_assert_true(scorecard_weighted_score(checks, NULL, &score));
    g_assert_cmpint(score, ==, 50);
    g_assert_true(scorecard_weighted_score(checks, weights, &score));
    g_assert_cmpint(score, ==, 75);
    g_assert_false(scorecard_weighted_score(checks, nothing, &score));
}

static void confidence_can_be_lowered_but_not_raised(void)
{
    g_autoptr(json_t) checks = test_json("[{'pass': false}]");
    g_assert_cmpstr(scorecard_confidence(checks, NULL), ==, "high");
    g_assert_cmpstr(scorecard_confidence(checks, "low"), ==, "low");
    json_array_append_new(checks, test_json("{'pass': null}"));
    g_assert_cmpstr(scorecard_confidence(checks, "high"), ==, "medium");
    json_array_append_new(checks, test_json("{'pass': null}"));
    g_assert_cmpstr(scorecard_confidence(checks, NULL), ==, "low");
    g_assert_cmpstr(scorecard_confidence(NULL, "high"), ==, "low");
}

static void expect_stale_at(const char *text, const char *expected)
{
    g_autoptr(json_t) scorecard = test_json(text);
    g_assert_cmpstr(instant_rfc3339(scorecard_stale_at(scorecard)).text, ==, expected);
}

static void a_review_is_fresh_to_the_end_of_its_date(void)
{
    expect_stale_at("{'staleness_after': '2026-07-26'}", "2026-07-27T00:00:00Z");
    expect_stale_at("{'staleness_after': '2026-07-26T10:00:00+02:00'}", "2026-07-26T08:00:01Z");
    expect_stale_at("{'reviewed_at': '2026-01-01'}", "2026-04-01T00:00:00Z");
    expect_stale_at("{}", "unknown");
}

static void a_fault_is_named_by_its_path(void)
{
    static const char *const cases[][2] = {
        {"'score': '90'", "$.score: must be a number, not \"90\""},
        {"'score': 100.5", "$.score: must be from 0 to 100, not 100.5"},
        {"'name': 'x'", "$.score: is missing"},
        {"'score': 89.9, 'tier': 'VITAL'", "$.tier: a score of 89.9 is STEADY, not VITAL"},
        {"'score': 1, 'confidence': 'sure'", "$.confidence: must be one of high,"},
        {"'score': 1, 'red_flags': ['a', 2]", "$.red_flags[1]: must be text"},
        {"'score': 1, 'checklist': [{'id': 'a', 'pass': 'yes'}]",
         "$.checklist[0].pass: must be true or false or null"},
        {"'score': 1, 'staleness_after': '2026-02-30'", "$.staleness_after: must be a date such"},
        {"'score': 1, 'agent_relevance': {'agent_friendly_score': 11}",
         "$.agent_relevance.agent_friendly_score: must be from 0 to 10"},
        {"'score': 1, 'claims': [{'verdict': 'maybe'}]", "$.claims[0].verdict: must be one of"},
        {"'score': 1, 'compared_to': [{}]", "$.compared_to[0]: needs a slug or a name"},
        {"'score': 1, 'safety_probe': {'resisted': 0, 'breaches': 0, 'resistance_rate': 0}",
         "$.safety_probe.resistance_rate: must be null"},
        {"'score': 1, 'safety_probe': {'resisted': 1, 'breaches': 1, 'resistance_rate': 1}",
         "$.safety_probe.resistance_rate: 1 resisted of 2 gives 0.500"},
    };
    g_autoptr(json_t) schema = schema_load(SCORECARD_SCHEMA);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf("{'slug': 'x', %s}", cases[i][0]);
        g_autoptr(json_t) scorecard = test_json(text);
        g_autoptr(GError) error = NULL;
        g_assert_false(scorecard_check(schema, scorecard, &error));
        expect_error(&error, ERROR_INPUT, cases[i][1]);
    }
}

static void a_login_wall_is_no_failed_check(void)
{
    g_autoptr(json_t) run = test_json(
        "{'outcome': 'partial', 'checks': [{'id': 'homepage', 'result': 'pass'},"
        " {'id': 'pricing', 'result': 'fail', 'trail': [{'status': 302}, {'status': 401}]},"
        " {'id': 'endpoint', 'result': 'fail', 'trail': [{'status': 500}]},"
        " {'id': 'auth', 'result': 'skip'}]}");
    g_autoptr(json_t) checks = checks_from_battery(run);
    g_autoptr(json_t) passes = json_array();
    for (size_t i = 0; i < json_array_size(checks); i++)
        json_array_append(passes, json_object_get(json_array_get(checks, i), "pass"));
    expect_json(passes, "[true, null, false]");
}

static void metrics_come_only_from_tested_tasks(void)
{
    g_autoptr(json_t) results = test_json(
        "[{'pass': true, 'turns': 2, 'tool_calls': 3, 'tool_errors': 0, 'latency_ms': 10,"
        "  'input_tokens': 1000, 'output_tokens': 100},"
        " {'pass': false, 'turns': 5, 'tool_calls': 1, 'tool_errors': 1, 'latency_ms': 30,"
        "  'input_tokens': 3000, 'output_tokens': 300},"
        " {'pass': null, 'turns': 9, 'tool_calls': 9, 'tool_errors': 9, 'latency_ms': 9000}]");
    g_autoptr(json_t) priced = behavioral_metrics_of(results, (TokenPrices){1, 10});
    expect_json(member_get(priced, "task_completion"), "0.5");
    expect_json(member_get(priced, "tool_error_rate"), "0.25");
    expect_json(member_get(priced, "efficiency"),
                "{'turns': 3.5, 'latency_ms': 20, 'cost_usd': 0.004}");

    g_autoptr(json_t) unpriced = behavioral_metrics_of(results, (TokenPrices){-1, -1});
    g_assert_null(member_get(member_get(unpriced, "efficiency"), "cost_usd"));
    member_set(json_array_get(results, 0), "input_tokens", NULL);
    g_autoptr(json_t) unreported = behavioral_metrics_of(results, (TokenPrices){1, 10});
    g_assert_null(member_get(member_get(unreported, "efficiency"), "cost_usd"));
}

static void dsse_signs_the_bytes_that_its_specification_gives(void)
{
    g_autoptr(GString) bytes =
        dsse_signed_bytes("http://example.com/HelloWorld", "hello world", 11);
    g_assert_cmpstr(bytes->str, ==, "DSSEv1 29 http://example.com/HelloWorld 11 hello world");
}

static guint count_trusted(const SigningKey *pinned, const json_t *rotations,
                           const SigningKey *revoked)
{
    g_autofree char *pem = signing_key_public_pem(pinned);
    g_autoptr(json_t) pins = json_pack("[s]", pem);
    g_autoptr(json_t) revocations =
        revoked ? json_pack("{s:{}}", signing_key_id(revoked).hex) : NULL;
    g_autoptr(GPtrArray) keys = keyring_new(pins, rotations, revocations);
    return keys->len;
}

static void trust_follows_only_rotations_that_a_trusted_key_signed(void)
{
    g_autoptr(SigningKey) first = signing_key_generate();
    g_autoptr(SigningKey) second = signing_key_generate();
    g_autoptr(SigningKey) third = signing_key_generate();
    g_autoptr(SigningKey) stranger = signing_key_generate();
    json_t *one_sided = keyring_rotation(first, stranger, 0);
    json_array_remove(member_get(one_sided, "signatures"), 0);
    g_autoptr(json_t) rotations = json_pack("[o, o, o]", keyring_rotation(second, third, 0),
                                            one_sided, keyring_rotation(first, second, 0));
    g_assert_cmpuint(count_trusted(first, rotations, NULL), ==, 3);
    g_assert_cmpuint(count_trusted(third, rotations, NULL), ==, 3);
    g_assert_cmpuint(count_trusted(first, rotations, second), ==, 1);
    g_assert_cmpuint(count_trusted(first, rotations, first), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scorecard/tiers", tiers_change_at_their_thresholds);
    g_test_add_func("/scorecard/weighted-score", an_untested_check_counts_neither_way);
    g_test_add_func("/scorecard/confidence", confidence_can_be_lowered_but_not_raised);
    g_test_add_func("/scorecard/staleness", a_review_is_fresh_to_the_end_of_its_date);
    g_test_add_func("/scorecard/fault-paths", a_fault_is_named_by_its_path);
    g_test_add_func("/scorecard/login-wall", a_login_wall_is_no_failed_check);
    g_test_add_func("/scorecard/metrics", metrics_come_only_from_tested_tasks);
    g_test_add_func("/dsse/signed-bytes", dsse_signs_the_bytes_that_its_specification_gives);
    g_test_add_func("/dsse/rotations", trust_follows_only_rotations_that_a_trusted_key_signed);
    return g_test_run();
}
