#include "formats/policy/policy_file.h"
#include "rules/policy/ruling.h"
#include "support/expect.h"

#define SOUND_ENTRY                                                                                \
    "{'id': 'rocket', 'kind': 'agent', 'lifecycle': {'state': 'listed'},"                          \
    " 'observed_at': '2026-05-31T00:00:00Z', 'trust': {'score': 99.0, 'grade': 'B'}}"
#define ADVISORY(severity)                                                                         \
    "{'advisories': {'count': 1, 'items': [{'id': 'GHSA-1', 'severity': " severity "}]}}"
#define SKILL_WITH(severity)                                                                       \
    "{'kind': 'skill', 'heat': {'scan': {'complete': true, 'finding_count': 1,"                    \
    " 'findings': [{'rule': 'pipe', 'severity': '" severity "'}]}}}"
#define WAIVER "[waiver rocket]\nowner = Ada\nreason = Not reachable here\n"

typedef struct {
    const char *policy;
    const char *changes;  /* to SOUND_ENTRY; NULL for no entry */
    const char *expected; /* the verdict, then each code; ? if undecided, ~ if waived */
} Case;

static void expect_ruling(const char *policy_text, const PolicySubject *subject,
                          const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Policy) policy = policy_parse(policy_text, &error);
    g_assert_no_error(error);
    g_autoptr(Ruling) ruling = policy_rule(policy, subject, instant_from_date(2026, 6, 1));
    g_autoptr(GString) actual = g_string_new(policy_verdict_name(ruling->verdict));
    g_string_append(actual, ruling->is_undecided ? "?" : "");
    for (guint i = 0; i < ruling->reasons->len; i++) {
        const Reason *reason = &g_array_index(ruling->reasons, Reason, i);
        g_string_append_printf(actual, " %s%s", reason->waiver ? "~" : "",
                               why_definitions[reason->why].code);
    }
    g_assert_cmpstr(actual->str, ==, expected);
}

static void expect_cases(const Case *cases)
{
    for (const Case *each = cases; each->expected; each++) {
        g_autoptr(json_t) entry = each->changes ? test_json(SOUND_ENTRY) : NULL;
        if (entry)
            json_object_update_new(entry, test_json(each->changes));
        g_autoptr(Evidence) evidence = evidence_read(entry);
        expect_ruling(each->policy, &(PolicySubject){evidence}, each->expected);
    }
}

static void test_defaults_hold_however_popular_the_entry(void)
{
    static const Case cases[] = {
        {"", "{}", "allow"},
        {"", NULL, "unknown no_entry"},
        {"", "{'lifecycle': {'state': 'delisted'}}", "deny delisted"},
        {"", "{'kind': 'mcp', 'register': {'tier': 'dangerous'}}", "deny tier_dangerous"},
        {"", SKILL_WITH("critical"), "deny finding_critical"},
        {"", ADVISORY("'critical'"), "deny advisory_critical"},
        {"", "{'verification': {'status': 'failed'}}", "deny verification_failed"},
        {"", "{'verification': {'status': 'dead'}}", "deny verification_dead"},
        {"", "{'lookalike': {}, 'review': {'tier': 'FLATLINE'}}", "deny review_flatline lookalike"},
        {"", "{'lifecycle': {'state': 'warning'}}", "review state_warning"},
        {"", "{'lifecycle': {'state': 'legacy'}}", "review state_legacy"},
        {"", "{'kind': 'mcp', 'register': {'tier': 'risky'}}", "review tier_risky"},
        {"", "{'kind': 'mcp'}", "review tier_not_scanned"},
        {"", "{'register': {'tier': 'clear', 'listing_is_old': true}}", "review tool_list_old"},
        {"", "{'kind': 'mcp', 'register': {'tier': 'caution'}}", "allow"},
        {"", SKILL_WITH("high"), "review finding_high"},
        {"", SKILL_WITH("medium"), "allow"},
        {"", ADVISORY("'high'"), "review advisory_high"},
        {"", ADVISORY("null"), "review advisory_unrated"},
        {"", "{'kind': 'skill', 'heat': {'scan': {'complete': false}}}", "review scan_incomplete"},
        {"", "{'trust': {'score': 39.9}}", "review trust_low"},
        {"", "{'trust': {'score': 40}}", "allow"},
        {"", "{'trust': {'score': null}}", "allow"},
        {"", "{'trust': {'score': 6}, 'observed_at': null}", "review trust_unknown no_evidence"},
        {"", "{'observed_at': '2026-05-02T00:00:00Z'}", "allow"},
        {"", "{'observed_at': '2026-05-01T23:59:59Z'}", "review evidence_stale"},
        {0},
    };
    expect_cases(cases);
}

static void test_a_requirement_replaces_its_default_and_denies(void)
{
    static const Case cases[] = {
        {"min_trust = 99.5", "{}", "deny trust_low"},
        {"min_trust = 20", "{'trust': {'score': 30}}", "allow"},
        {"min_grade = A", "{}", "deny grade_low"},
        {"min_grade = B", "{}", "allow"},
        {"states = verified", "{}", "deny state_not_accepted"},
        {"states = listed", "{'lifecycle': {'state': 'verified'}}", "allow"},
        {"states = listed, legacy", "{'lifecycle': {'state': 'legacy'}}", "allow"},
        {"verification = verified", "{'verification': {'status': 'listed', 'last_run': {}}}",
         "deny not_verified"},
        {"max_tier = clear", "{'register': {'tier': 'caution'}}", "deny tier_caution"},
        {"max_tier = clear", "{}", "allow"},
        {"max_evidence_age = 12 hours", "{}", "deny evidence_stale"},
        {"max_finding = none", SKILL_WITH("low"), "deny finding_low"},
        {"max_finding = high", SKILL_WITH("high"), "allow"},
        {"max_advisory = low", ADVISORY("'medium'"), "deny advisory_medium"},
        {"[require skill]\nmin_grade = A", "{}", "allow"},
        {"min_grade = A\n[require agent]\nmin_grade = C", "{}", "allow"},
        {0},
    };
    expect_cases(cases);
}

static void test_a_requirement_that_cannot_be_checked_is_undecided(void)
{
    static const Case cases[] = {
        {"min_trust = 50", "{'trust': {'score': null}}", "review? trust_unknown"},
        {"min_trust = 50", NULL, "unknown? no_entry trust_unknown"},
        {"min_grade = C", NULL, "unknown? no_entry"},
        {"verification = verified", "{}", "review? not_verified"},
        {"max_tier = risky", "{'kind': 'mcp'}", "review? tier_not_scanned"},
        {"max_advisory = high", "{'npm_package': 'rocket'}", "review? advisories_unknown"},
        {"max_advisory = high", "{}", "allow"},
        {0},
    };
    expect_cases(cases);
}

static void test_a_waiver_lifts_what_it_covers_through_its_last_day(void)
{
    static const Case cases[] = {
        {WAIVER "expires = 2026-06-01", ADVISORY("'critical'"), "allow ~advisory_critical"},
        {WAIVER "expires = 2026-05-31", ADVISORY("'critical'"),
         "deny advisory_critical waiver_expired"},
        {WAIVER "expires = 2026-06-01\ncovers = GHSA-1", ADVISORY("'high'"),
         "allow ~advisory_high"},
        {WAIVER "expires = 2026-06-01\ncovers = GHSA-2", ADVISORY("'high'"),
         "review advisory_high"},
        {WAIVER "expires = 2026-06-01", "{'id': 'other', 'lookalike': {}}", "review lookalike"},
        {"min_grade = A\n" WAIVER "expires = 1 June 2026\ncovers = grade_low", "{'lookalike': {}}",
         "review lookalike ~grade_low"},
        /* Findings that ENTRY counts but does not list cannot be waived by rule. */
        {WAIVER "expires = 2026-06-01\ncovers = pipe",
         "{'heat': {'scan': {'finding_count': 2,"
         " 'findings': [{'rule': 'pipe', 'severity': 'critical'}]}}}",
         "deny finding_critical ~finding_critical"},
        {0},
    };
    expect_cases(cases);
}

static void test_local_evidence_counts_with_or_without_an_entry(void)
{
    char rule[] = "pipe";
    Finding finding = {.rule = rule, .severity = SEVERITY_CRITICAL};
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    g_ptr_array_add(findings, &finding);
    g_autoptr(json_t) document = test_json(SOUND_ENTRY);
    g_autoptr(Evidence) entry = evidence_read(document);
    expect_ruling("", &(PolicySubject){.findings = findings}, "deny finding_critical no_entry");
    expect_ruling("", &(PolicySubject){entry, .findings = findings}, "deny finding_critical");
    expect_ruling("", &(PolicySubject){entry, KIND_MCP, .tier = RISK_DANGEROUS},
                  "deny tier_dangerous");
    expect_ruling("", &(PolicySubject){entry, KIND_MCP, .tier = RISK_CLEAR}, "allow");
    const char *const names[] = {"Rocket", NULL};
    expect_ruling(WAIVER "expires = 2027-01-01", &(PolicySubject){.names = names},
                  "allow ~no_entry");
}

static void test_the_file_is_read_as_people_type_it(void)
{
    static const Case cases[] = {
        {"# ours\r\n[Require]\r\n  Min-Trust: \"99,5\"  # high\r\n", "{}", "deny trust_low"},
        {"min trust = 100%\r", "{}", "deny trust_low"},
        {"states = [\"Verified\", \"legacy\"]", "{}", "deny state_not_accepted"},
        {"max_advisory = “Moderate”", ADVISORY("'high'"), "deny advisory_high"},
        {"max_evidence_age = 6W", "{'observed_at': '2026-04-25T00:00:00Z'}", "allow"},
        {"[waiver \"rocket\"] ; why\nowner: A\nreason: #12\nexpires: 25/06/2026",
         "{'lookalike': {}}", "allow ~lookalike"},
        {0},
    };
    expect_cases(cases);
}

static void test_a_line_that_is_not_understood_is_refused(void)
{
    static const char *const faults[][2] = {
        {"\nmin_trusts = 5", "line 2: there is no requirement 'min_trusts'; did you mean 'min_tr"},
        {"min_trust = 101", "from 0 to 100"},
        {"min_trust =", "from 0 to 100"},
        {"min_grade = E", "must be one of A, B, C, D"},
        {"max_tier = clear\nmax_tier = risky", "line 2: max_tier is given twice"},
        {"states = delisted", "must list some of"},
        {"max_evidence_age = 3 months", "hours, days or weeks"},
        {"[requires]", "did you mean 'require'"},
        {"[require plugins]", "agent"},
        {"[waiver]", "names what it is for"},
        {"\n" WAIVER "[require]", "line 2: this waiver has no 'expires'"},
        {"[waiver a]\nreason = r\nexpires = 2027-01-01", "no 'owner'"},
        {WAIVER "expires = never", "must be a date"},
        {WAIVER "expires = 03/04/2027", "write YYYY-MM-DD"},
        {WAIVER "min_trust = 5", "no part of a waiver 'min_trust'"},
        {"{\"min_trust\": 5}", "line 1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Policy) policy = policy_parse(faults[i][0], &error);
        g_assert_null(policy);
        expect_error(&error, ERROR_INPUT, faults[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/policy/defaults", test_defaults_hold_however_popular_the_entry);
    g_test_add_func("/policy/requirements", test_a_requirement_replaces_its_default_and_denies);
    g_test_add_func("/policy/undecided", test_a_requirement_that_cannot_be_checked_is_undecided);
    g_test_add_func("/policy/waivers", test_a_waiver_lifts_what_it_covers_through_its_last_day);
    g_test_add_func("/policy/local", test_local_evidence_counts_with_or_without_an_entry);
    g_test_add_func("/policy/typed", test_the_file_is_read_as_people_type_it);
    g_test_add_func("/policy/refused", test_a_line_that_is_not_understood_is_refused);
    return g_test_run();
}
