#include "rules/jobs/backoff.h"
#include "rules/jobs/budget.h"

#define START_MS ((gint64)1800000000000) /* Fri, 15 Jan 2027 08:00:00 GMT */
#define FIRST_PAUSE_MS 60000

static gint64 wait_ms(const Budget *budget, gint64 now_ms)
{
    gint64 open_ms = 0;
    return budget_state(budget, now_ms, &open_ms) == BUDGET_OPEN ? 0 : open_ms - now_ms;
}

static gint64 wait_after(BudgetReply reply)
{
    Budget budget = {0};
    budget_learn(&budget, &reply, START_MS, FIRST_PAUSE_MS);
    return wait_ms(&budget, START_MS);
}

static void backoff_doubles_to_a_ceiling_and_spreads(void)
{
    g_assert_cmpint(backoff_ms(1, 1000, 60000, 1), ==, 1000);
    g_assert_cmpint(backoff_ms(4, 1000, 60000, 1), ==, 8000);
    g_assert_cmpint(backoff_ms(4, 1000, 60000, 0), ==, 4000);
    g_assert_cmpint(backoff_ms(G_MAXINT, 1000, 60000, 1), ==, 60000);
}

static void no_stretch_of_time_exceeds_a_limit(void)
{
    const RateLimit limits[BUDGET_LIMITS] = {{30, 60}, {5, 1}};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    Budget budget = {0};
    budget_set_limits(&budget, limits);
    gint64 sent[900], now_ms = START_MS;
    for (size_t i = 0; i < G_N_ELEMENTS(sent); i++) {
        now_ms += g_rand_int_range(random, 0, 300);
        now_ms += wait_ms(&budget, now_ms);
        g_assert_cmpint(wait_ms(&budget, now_ms), ==, 0);
        budget_spend(&budget, now_ms);
        sent[i] = now_ms;
        g_assert_true(i < 30 || sent[i] - sent[i - 30] > 60000);
        g_assert_true(i < 5 || sent[i] - sent[i - 5] > 1000);

        g_autoptr(json_t) saved = budget_to_json(&budget);
        budget = budget_from_json(saved);
    }
    /* The limit allows 900 requests in 30 minutes, and caution costs under a tenth of that. */
    g_assert_cmpint(now_ms - START_MS, <, 33 * 60000);
}

static void retry_after_is_seconds_or_a_date(void)
{
    g_assert_cmpint(wait_after((BudgetReply){429, "7"}), ==, 7000);
    g_assert_cmpint(wait_after((BudgetReply){503, "Fri, 15 Jan 2027 08:02:00 GMT"}), ==, 120000);
    g_assert_cmpint(wait_after((BudgetReply){429, "Fri, 15 Jan 2027 07:00:00 GMT"}), ==, 0);
    g_assert_cmpint(wait_after((BudgetReply){429, "soon"}), ==, FIRST_PAUSE_MS);
    g_assert_cmpint(wait_after((BudgetReply){429, "1e400"}), ==, DAY_SECONDS * 1000);
}

static void github_limits_are_told_from_other_errors(void)
{
    g_assert_cmpint(wait_after((BudgetReply){403, NULL, "60", "0", "1800000900"}), ==, 900000);
    g_assert_cmpint(wait_after((BudgetReply){200, NULL, "60", "0", "1800000900"}), ==, 900000);
    g_assert_cmpint(wait_after((BudgetReply){200, .body_says_limited = TRUE}), ==, FIRST_PAUSE_MS);
    g_assert_cmpint(wait_after((BudgetReply){403, NULL, "60", "59", "1800000900"}), ==, 0);
    g_assert_cmpint(wait_after((BudgetReply){500}), ==, 0);
}

static void refusals_in_a_row_double_the_pause(void)
{
    Budget budget = {0};
    const BudgetReply refusal = {429}, success = {200};
    g_assert_true(budget_learn(&budget, &refusal, START_MS, 1000));
    budget_learn(&budget, &refusal, START_MS, 1000);
    g_assert_cmpint(wait_ms(&budget, START_MS), ==, 1000);
    budget_learn(&budget, &refusal, START_MS + 1000, 1000);
    g_assert_cmpint(wait_ms(&budget, START_MS + 1000), ==, 2000);
    g_assert_false(budget_learn(&budget, &success, START_MS + 3000, 1000));
    budget_learn(&budget, &refusal, START_MS + 3000, 1000);
    g_assert_cmpint(wait_ms(&budget, START_MS + 3000), ==, 1000);
}

static void requests_in_flight_count_against_what_the_host_said(void)
{
    Budget budget = {0};
    const BudgetReply two_left = {200, NULL, "60", "2", "1800000900"};
    budget_learn(&budget, &two_left, START_MS, FIRST_PAUSE_MS);
    budget_spend(&budget, START_MS);
    budget_learn(&budget, &two_left, START_MS, FIRST_PAUSE_MS);
    g_assert_cmpint(budget_balance(&budget, START_MS).remaining, ==, 1);
    budget_spend(&budget, START_MS);
    g_assert_cmpint(wait_ms(&budget, START_MS), ==, 900000);
    g_assert_cmpint(wait_ms(&budget, START_MS + 900000), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/backoff/doubles-and-spreads", backoff_doubles_to_a_ceiling_and_spreads);
    g_test_add_func("/budget/no-stretch-exceeds", no_stretch_of_time_exceeds_a_limit);
    g_test_add_func("/budget/retry-after", retry_after_is_seconds_or_a_date);
    g_test_add_func("/budget/github-limits", github_limits_are_told_from_other_errors);
    g_test_add_func("/budget/refusals-double", refusals_in_a_row_double_the_pause);
    g_test_add_func("/budget/in-flight", requests_in_flight_count_against_what_the_host_said);
    return g_test_run();
}
