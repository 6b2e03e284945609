#include "rules/battery/verification.h"
#include "rules/entry_form.h"
#include "rules/fold.h"

#include <string.h>

#define START ((Instant)1800000000)

static void read_results(const char *letters, CheckResult results[CHECK_COUNT])
{
    static const char names[] = "pfs";
    for (int i = 0; i < CHECK_COUNT; i++)
        results[i] = (CheckResult)(strchr(names, letters[i]) - names);
}

static void results_give_the_first_outcome_that_fits(void)
{
    static const struct {
        const char *results;
        RunOutcome outcome;
    } cases[] = {
        {"ppppp", RUN_PASS},    {"ppssp", RUN_PASS},    {"ppsss", RUN_PARTIAL},
        {"pssss", RUN_PARTIAL}, {"fssss", RUN_PARTIAL}, {"pfppp", RUN_PARTIAL},
        {"pffpp", RUN_PARTIAL}, {"pfffp", RUN_FAIL},    {"ffssf", RUN_FAIL},
    };
    CheckResult results[CHECK_COUNT];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        read_results(cases[i].results, results);
        g_assert_cmpint(run_outcome_of(TRUE, results), ==, cases[i].outcome);
    }
    g_assert_cmpint(run_outcome_of(FALSE, results), ==, RUN_UNREACHABLE);
}

/* P passes, p is partial, h is partial with a homepage that is not 2xx, F fails, U is unreachable
 * and A aborted. */
static json_t *run_named(char letter, const Entry *entry)
{
    static const char letters[] = "PphFUA";
    static const char *const shapes[] = {"ppppp", "pfppp", "fpppp", "pfffp", "fssss", "sssss"};
    CheckResult results[CHECK_COUNT];
    read_results(shapes[strchr(letters, letter) - letters], results);
    RunOutcome outcome = letter == 'A' ? RUN_ABORTED : run_outcome_of(letter != 'U', results);
    json_t *checks = json_array();
    for (int i = 0; i < CHECK_COUNT; i++)
        json_array_append_new(checks, json_pack("{ss}", "result", check_result_names[results[i]]));
    return json_pack("{ss ss so}", "outcome", run_outcome_names[outcome], "claims_digest",
                     checked_claims_digest(entry->claims).hex, "checks", checks);
}

static Entry *entry_after(const char *runs, gint64 hours_apart)
{
    Entry *entry = entry_new("quill");

    member_set_text(entry->claims, "homepage", "https://quill.test/");

    for (int i = 0; runs[i]; i++) {
        g_autoptr(json_t) run = run_named(runs[i], entry);
        Row row = {ROW_OBSERVATION, TOPIC_BATTERY, "assay", run,
                   .at = START + i * hours_apart * HOUR_SECONDS};
        entry_apply(entry, &row, NULL);
        /* As between two runs, so that nothing may be lost in the store. */
        g_autofree char *stored = entry_to_text(entry);
        entry_free(entry);
        entry = entry_from_text(stored, NULL);
    }
    return entry;
}

static const char *status_at(const Entry *entry, Instant now)
{
    g_autoptr(Settings) settings = settings_new();
    RuleContext context = {now, settings};
    return verification_status_names[verification_status(verification_standing(entry), &context)];
}

static void runs_give_the_first_status_that_fits(void)
{
    static const struct {
        const char *runs;
        int hours_apart;
        const char *status;
    } cases[] = {
        {"", 24, "listed"},        {"P", 24, "verified"},       {"Pp", 24, "verified"},
        {"Ph", 24, "listed"},      {"Php", 24, "verified"},     {"PF", 24, "failed"},
        {"PFp", 24, "listed"},     {"FUU", 24, "failed"},       {"FP", 24, "verified"},
        {"PUU", 100, "verified"},  {"PUUU", 23, "verified"},    {"PUUU", 24, "dead"},
        {"FUUU", 24, "dead"},      {"UAUAU", 24, "dead"},       {"UUAAA", 24, "listed"},
        {"UUpU", 24, "listed"},    {"PUUUp", 24, "listed"},     {"PUUpUUp", 24, "verified"},
        {"PUUUP", 24, "verified"}, {"PUpUUUpUp", 24, "listed"}, {"PA", 24, "verified"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Entry) entry = entry_after(cases[i].runs, cases[i].hours_apart);
        g_test_message("%s", cases[i].runs);
        g_assert_cmpstr(status_at(entry, START + 30 * DAY_SECONDS), ==, cases[i].status);
    }
}

static void a_pass_counts_for_180_days(void)
{
    g_autoptr(Entry) entry = entry_after("Pp", 24);
    g_assert_cmpstr(status_at(entry, START + 180 * DAY_SECONDS - 1), ==, "verified");
    g_assert_cmpstr(status_at(entry, START + 180 * DAY_SECONDS), ==, "listed");
}

static void runs_are_weekly_and_daily_while_failing(void)
{
    static const struct {
        const char *runs;
        int days;
    } cases[] = {{"P", 7}, {"p", 1}, {"F", 1}, {"U", 1}, {"PA", 7}, {"FP", 8}};
    g_autoptr(Settings) settings = settings_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Entry) entry = entry_after(cases[i].runs, 24);
        g_assert_cmpint(verification_due(entry, settings), ==, START + cases[i].days * DAY_SECONDS);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/verification/results-give-the-first-outcome-that-fits",
                    results_give_the_first_outcome_that_fits);
    g_test_add_func("/verification/runs-give-the-first-status-that-fits",
                    runs_give_the_first_status_that_fits);
    g_test_add_func("/verification/a-pass-counts-for-180-days", a_pass_counts_for_180_days);
    g_test_add_func("/verification/runs-are-weekly-and-daily-while-failing",
                    runs_are_weekly_and_daily_while_failing);
    return g_test_run();
}
