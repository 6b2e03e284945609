#include "formats/typed_date.h"
#include "record/repo.h"

static void counts_are_read_in_every_spelling(void)
{
    const char *const spellings[] = {"1234567",      "1,234,567",   "1.234.567", "1 234 567",
                                     "1’234’567",    "12,34,567",   "1234567.0", "1,234,567.00",
                                     "1.234.567,00", "1.234567E+6", "+1234567",  "１２３４５６７"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        gint64 count = 0;
        g_assert_cmpint(typed_count(spellings[i], 0, &count), ==, READING_SURE);
        g_assert_cmpint(count, ==, 1234567);
    }
}

static void what_is_no_count_is_refused(void)
{
    const char *const spellings[] = {"",    "-1",   "1.5", "1,5",  "12,34",   "1,2345",
                                     "12k", "0x10", "inf", "1e99", "1,234.5", "1 2"};
    gint64 count;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_assert_cmpint(typed_count(spellings[i], 0, &count), ==, READING_INVALID);
}

static void dot_before_three_digits_follows_the_convention(void)
{
    gint64 count = 0;
    g_assert_cmpint(typed_count("45.000", 0, &count), ==, READING_AMBIGUOUS);
    g_assert_cmpint(typed_count("45.000", ',', &count), ==, READING_SURE);
    g_assert_cmpint(count, ==, 45000);
    g_assert_cmpint(typed_count("45.000", '.', &count), ==, READING_SURE);
    g_assert_cmpint(count, ==, 45);
}

static void times_are_read_in_every_spelling(void)
{
    const char *const spellings[] = {
        "2026-05-26T22:35:00Z",
        "2026-05-26 22:35",
        "2026-05-27T06:35:00.123+08:00",
        "2026-05-26 17:35:00 -0500",
        "2026/5/26 22:35:00 UTC",
        "26.05.2026 22:35",
        "5/26/26 10:35 PM",
        "May 26, 2026 at 10:35 p.m.",
        "Tue, 26 May 2026 22:35:00 GMT",
        "Tue May 26 22:35:00 2026",
        "26-May-26 22:35",
        "2026年5月26日 22:35",
        "1779834900",
        "1779834900000",
        "46168.9409722222",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        Instant instant = 0;
        g_assert_cmpint(typed_date(spellings[i], ORDER_UNKNOWN, &instant), ==, READING_SURE);
        g_assert_cmpstr(instant_rfc3339(instant).text, ==, "2026-05-26T22:35:00Z");
    }
}

static void what_is_no_date_is_refused(void)
{
    const char *const spellings[] = {"",
                                     "2026",
                                     "May 2026",
                                     "2026-13-01",
                                     "31/31/2026",
                                     "2026-05-26 25:00",
                                     "2026-05-26 10:00 CST",
                                     "yesterday",
                                     "1-2-3-4",
                                     "0001-01-01"};
    Instant instant;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_assert_cmpint(typed_date(spellings[i], ORDER_UNKNOWN, &instant), ==, READING_INVALID);
    g_assert_cmpint(typed_date("03/04/2026", ORDER_UNKNOWN, &instant), ==, READING_AMBIGUOUS);
    g_assert_cmpint(typed_date("04/04/2026", ORDER_UNKNOWN, &instant), ==, READING_SURE);
}

static void repositories_reduce_to_one_form(void)
{
    const char *const cases[][2] = {
        {"Acme/tool.js", "Acme/tool.js"},
        {"https://www.GitHub.com/Acme/tool/tree/main/src?x=1", "Acme/tool"},
        {"git+ssh://git@github.com:22/Acme/tool.git", "Acme/tool"},
        {"git+ssh://git@github.com:Acme/tool.git", "Acme/tool"},
        {"https://user:secret@github.com/Acme/tool.git/", "Acme/tool"},
        {"github:Acme/tool#v1", "Acme/tool"},
        {"github.com/Acme/tool/", "Acme/tool"},
        {"https://api.github.com/repos/Acme/tool", "Acme/tool"},
        {"https://gitlab.com/group/sub/tool/-/tree/main", "gitlab.com/group/sub/tool"},
        {"https://github.com.evil.example/Acme/tool", "github.com.evil.example/Acme/tool"},
        {"https://github.com/Acme", NULL},
        {"Acme/..", NULL},
        {"two words/tool", NULL},
        {"", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *repo = repo_parse(cases[i][0], NULL);
        g_assert_cmpstr(repo, ==, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/typed/counts-in-every-spelling", counts_are_read_in_every_spelling);
    g_test_add_func("/typed/no-count-is-refused", what_is_no_count_is_refused);
    g_test_add_func("/typed/dot-follows-the-convention",
                    dot_before_three_digits_follows_the_convention);
    g_test_add_func("/typed/times-in-every-spelling", times_are_read_in_every_spelling);
    g_test_add_func("/typed/no-date-is-refused", what_is_no_date_is_refused);
    g_test_add_func("/typed/repositories-reduce-to-one-form", repositories_reduce_to_one_form);
    return g_test_run();
}
