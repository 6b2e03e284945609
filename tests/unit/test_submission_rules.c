#include "rules/fold.h"
#include "rules/submissions/domain.h"
#include "rules/submissions/lookalike.h"
#include "rules/submissions/similar_names.h"
#include "rules/tested.h"
#include "support/expect.h"

static void a_domain_has_one_spelling(void)
{
    const char *const cases[][2] = {
        {" Example.COM. ", "example.com"},
        {"https://example.com/", "example.com"},
        {"example.com:443", "example.com"},
        {"example.com:08443", "example.com:8443"},
        {"bücher.example", "xn--bcher-kva.example"},
        {"[2001:DB8::1]:8080", "[2001:db8::1]:8080"},
        {"192.0.2.1", "192.0.2.1"},
        {""},
        {"a b.com"},
        {"example.com/path"},
        {"example.com?x"},
        {"example.com#"},
        {"a@example.com"},
        {"example.com\\@b.com"},
        {"*.example.com"},
        {"a..com"},
        {"example.com:0"},
        {"example.com:99999"},
        {"ftp://example.com"},
        {"a.com\r\nb"},
        {"a%2fb.com"},
        {"3221225985"},
        {"\xFF.com"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *domain = domain_parse(cases[i][0], NULL);
        g_assert_cmpstr(domain, ==, cases[i][1]);
    }
}

static void a_domain_covers_only_itself_and_www(void)
{
    g_assert_true(domain_covers("example.com", "http://EXAMPLE.com:80/a"));
    g_assert_true(domain_covers("example.com", "https://www.example.com/agent?x#y"));
    g_assert_true(domain_covers("xn--bcher-kva.example", "https://bücher.example/über"));
    const char *const others[] = {
        "https://notexample.com/",         "https://example.com.other.test/",
        "https://blog.example.com/",       "https://example.com:8443/",
        "https://example.com@other.test/", "https://other.test/example.com",
        "https://other.test#@example.com", "https://other.test\\.example.com/",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_false(domain_covers("example.com", others[i]));
    g_assert_false(domain_covers("www.example.com", "https://example.com/"));
}

static void a_site_ends_at_the_public_suffix(void)
{
    g_assert_true(domain_shares_site("a.example.co.uk", "https://api.example.co.uk/"));
    g_assert_false(domain_shares_site("example.co.uk", "https://other.co.uk/"));
    g_assert_false(domain_shares_site("a.github.io", "https://b.github.io/"));
    g_assert_false(domain_shares_site("192.0.2.1", "https://198.51.2.1/"));
}

static gboolean are_alike(const char *const names[2])
{
    g_autofree char *first = name_skeleton(names[0]);
    g_autofree char *second = name_skeleton(names[1]);
    return name_looks_like(first, names[1]) && name_looks_like(second, names[0]);
}

static void names_are_alike_at_a_glance(void)
{
    const char *const alike[][2] = {
        {"Cline", "C1ine"},        {"Cline", "CIine"},         {"Cline", "Сlinе"},
        {"Cline", "c-line"},       {"Goose", "G00se"},         {"Aider", "Aíder"},
        {"Aider", "Ai\u200Bder"},  {"Aider", "ＡＩＤＥＲ"},    {"Mem0", "Mernо"},
        {"CrewAI", "CrevvAl"},     {"Aider", "Aidder"},        {"LangChain", "LangChian"},
        {"OpenHands", "OpenHand"}, {"OpenHands", "OpenHends"}, {"通义", "通义"},
    };
    const char *const unlike[][2] = {
        {"Cline", "Clone"},       {"Goose", "Moose"},
        {"Roo", "Root"},          {"Example Agent A", "Example Agent B"},
        {"通义千问", "通义千向"}, {"---", "+++"},
        {"Aider", "Aider Desk"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(alike); i++)
        if (!are_alike(alike[i]))
            g_test_fail_printf("%s passes for another name than %s", alike[i][1], alike[i][0]);
    for (size_t i = 0; i < G_N_ELEMENTS(unlike); i++)
        if (are_alike(unlike[i]))
            g_test_fail_printf("%s is taken for %s", unlike[i][1], unlike[i][0]);
}

static void only_a_decision_sets_the_operators_verdict(void)
{
    g_autoptr(Entry) entry = entry_new("a");
    g_autoptr(json_t) body = test_json("{'verdict': 'keep'}");
    entry_apply(entry, &(Row){ROW_CLAIM, TOPIC_TESTED, "stranger", body, .number = 1}, NULL);
    entry_apply(entry, &(Row){ROW_OBSERVATION, TOPIC_TESTED, "job", body, .number = 2}, NULL);
    g_assert_null(entry_operator_test(entry));

    entry_apply(entry, &(Row){ROW_DECISION, TOPIC_TESTED, "operator", body, .number = 3}, NULL);
    g_assert_cmpstr(entry_operator_test(entry)->verdict->name, ==, "keep");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/domain/one-spelling", a_domain_has_one_spelling);
    g_test_add_func("/domain/covers-itself-and-www", a_domain_covers_only_itself_and_www);
    g_test_add_func("/domain/site", a_site_ends_at_the_public_suffix);
    g_test_add_func("/lookalike/at-a-glance", names_are_alike_at_a_glance);
    g_test_add_func("/tested/only-a-decision", only_a_decision_sets_the_operators_verdict);
    return g_test_run();
}
