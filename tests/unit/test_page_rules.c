#include "rules/battery/price.h"
#include "rules/battery/wording.h"

static void prices_are_found_in_many_spellings(void)
{
    const char *const figures[] = {
        "$20",           "20 €",       "€ 19,99",    "USD 5",     "NT$300",    "¥980",
        "99元",          "£1,299.00",  "20$",        "US$ 7",     "5 USD",     "EUR49",
        "49,- €",        "₹499",       "Rs. 500",    "R$ 29,90",  "99 kr",     "49 zł",
        "$.99",          "50¢",        "980円",      "９８０円",  "1.5万円",   "9,900원",
        "20 美元",       "新台幣 300", "20 Dollars", "CHF 1'200", "CAD 19.99", "500 руб",
        "20 US dollars", "5k €",       "2990 Ft",    "0.01 USDC", "20\u00A0€", "$0",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        g_autofree char *text = g_strdup_printf("Plan 2: %s per month", figures[i]);
        g_autofree char *found = price_find(text);
        g_assert_cmpstr(found, ==, figures[i]);
    }
}

static void a_price_may_span_blocks(void)
{
    g_autofree char *before = price_find("Pro\n$\n20\nmonthly");
    g_autofree char *after = price_find("Pro\n20\n€\nmonthly");
    g_assert_cmpstr(before, ==, "$ 20");
    g_assert_cmpstr(after, ==, "20 €");
}

static void other_numbers_and_signs_are_no_price(void)
{
    const char *const texts[] = {
        "",
        "Contact sales",
        "export $PATH",
        "Step 1 $PATH",
        "Step 1\n$ npm install",
        "1 $(pwd)",
        "Step 2 $ pip install x",
        "TRY 3 agents",
        "PHP 8.2",
        "CAD 2024",
        "Cloudflare R2",
        "100%",
        "Prices in USD\n2024",
        "We bill in USD. 30 days free",
        "3 元素",
        "20 European offices",
        "5 centres",
        "$ and €",
        "10 users",
        "Call 555 0100",
        "6 ft",
        "key D17BDT9",
        "key 9EUR4A",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *found = price_find(texts[i]);
        g_assert_cmpstr(found, ==, NULL);
    }
}

static void claims_match_whatever_their_form(void)
{
    const struct {
        const char *claim, *text;
        gboolean is_supported;
    } cases[] = {
        {"code-review", "It REVIEWS your code.", TRUE},
        {"web_search", "Searching the web", TRUE},
        {"queries", "one query", TRUE},
        {"summarization", "summarises meetings", TRUE},
        {"e-mail", "sends emails", TRUE},
        {"email", "sends e\u2011mails", TRUE},
        {"multi-agent systems", "a multiagent system", TRUE},
        {"webSearch", "web search", TRUE},
        {"search and rescue", "rescue, search", TRUE},
        {"API", "our APIs", TRUE},
        {"API", "ＡＰＩ", TRUE},
        {"Übersetzung", "ÜBERSETZUNG", TRUE},
        {"C++", "for C++ and Go", TRUE},
        {"代码审查", "自动代码 审查工具", TRUE},
        {"AI翻訳", "高速なAIで翻訳します", TRUE},
        {"search", "支持search功能", TRUE},
        {"번역", "문서를 번역합니다", TRUE},
        {"code review", "code search", FALSE},
        {"search", "research", FALSE},
        {"art", "smart artists", FALSE},
        {"C++", "for C and C#", FALSE},
        {"代码审查", "代码。审查", FALSE},
        {"the", "the page", FALSE},
        {"--", "--", FALSE},
        {"search", "", FALSE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Wording) wording = wording_new(cases[i].text);
        if (wording_supports(wording, cases[i].claim) != cases[i].is_supported)
            g_test_fail_printf("'%s' in '%s'", cases[i].claim, cases[i].text);
    }
}

static void a_phrase_stands_together(void)
{
    g_autoptr(Wording) wording =
        wording_new("Get your API-keys. Basic plan, with auth. 使用密钥登录");
    g_autoptr(Wording) joined = wording_new("Send an apikey");
    g_assert_true(wording_has_phrase(wording, "api key"));
    g_assert_true(wording_has_phrase(joined, "api key"));
    g_assert_true(wording_has_phrase(wording, "密钥"));
    g_assert_false(wording_has_phrase(wording, "basic auth"));
    g_assert_false(wording_has_phrase(joined, "apikey header"));
}

static void a_word_is_found_at_the_end_of_a_huge_page(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 40000; i++)
        g_string_append(text, "sea ");
    g_autoptr(Wording) wording = wording_new(g_string_append(text, "search")->str);
    g_assert_true(wording_supports(wording, "search"));
    g_assert_false(wording_supports(wording, "seal"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/price/many-spellings", prices_are_found_in_many_spellings);
    g_test_add_func("/price/across-blocks", a_price_may_span_blocks);
    g_test_add_func("/price/other-numbers", other_numbers_and_signs_are_no_price);
    g_test_add_func("/wording/any-form", claims_match_whatever_their_form);
    g_test_add_func("/wording/phrase", a_phrase_stands_together);
    g_test_add_func("/wording/huge-page", a_word_is_found_at_the_end_of_a_huge_page);
    return g_test_run();
}
