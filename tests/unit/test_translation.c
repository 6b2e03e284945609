#include "support/expect.h"
#include "view/catalogue.h"
#include "view/message_format.h"
#include "view/template.h"
#include "web/language.h"

#include <string.h>

#define CHINESE LOCALE_TRADITIONAL_CHINESE

static void a_choice_outranks_a_cookie_which_outranks_the_browser(void)
{
    static const struct {
        const char *query, *cookie, *accepted;
        Locale expected;
    } cases[] = {
        {NULL, NULL, NULL, LOCALE_ENGLISH},
        {"zh-Hant", "assay_language=en", "en", CHINESE},
        {"en", "assay_language=zh-Hant", "zh", LOCALE_ENGLISH},
        {"klingon", "a=b; assay_language=zh-Hant; c=d", "en", CHINESE},
        {NULL, "not_assay_language=zh-Hant; x=assay_language=zh", NULL, LOCALE_ENGLISH},
        {NULL, "assay_language=", "ZH_tw", CHINESE},
        {NULL, NULL, "en-GB,zh-TW", LOCALE_ENGLISH},
        {NULL, NULL, "fr, en;q=0.5, zh-CN ; q=0.8", CHINESE},
        {NULL, NULL, "zh;q=0", LOCALE_ENGLISH},
        {"", ";;", ",;q=,*,zhx", LOCALE_ENGLISH},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpint(language_choose(cases[i].query, cases[i].cookie, cases[i].accepted), ==,
                        cases[i].expected);
}

static void expect_chinese(const char *english, const char *expected)
{
    g_autofree char *translated = catalogue_translate(CHINESE, english);
    g_assert_cmpstr(translated, ==, expected);
}

static void sentences_are_recognised_by_their_formats(void)
{
    expect_chinese("2 of the 5 checks that applied failed.", "適用的 5 項檢查中有 2 項未通過。");
    expect_chinese("Automated checks passed on 3 May 2026, but that has expired",
                   "於 2026 年 5 月 3 日通過自動檢查，但該結果已過期");
    expect_chinese("Its newest evidence is too old: 213 days, against at most 30 days",
                   "最新的證據已過舊：213 天，上限為 30 天");
}

static void names_and_unknown_text_stay_as_they_are(void)
{
    expect_chinese("Review of Search", "Search 的評測");
    expect_chinese("Review of {1|t} %s", "{1|t} %s 的評測");
    expect_chinese("some days", "some days");
    expect_chinese("lorem; ipsum: dolor, sit", "lorem; ipsum: dolor, sit");
    expect_chinese("", "");
}

static void a_format_needs_all_its_words(void)
{
    g_autoptr(MessageFormat) format = message_format_parse("ab%sba is %.0f%%");
    MessageParts parts;
    g_assert_true(message_format_match(format, "abxba is 12%", strlen("abxba is 12%"), &parts));
    g_assert_true(parts.items[1].length == 2 && g_str_has_prefix(parts.items[1].start, "12"));
    g_assert_false(message_format_match(format, "aba is 12%", strlen("aba is 12%"), &parts));
    g_assert_false(message_format_match(format, "abxba is %", strlen("abxba is %"), &parts));
    g_assert_null(message_format_parse("100% plain, to the last %"));
}

static void expect_rendered(Locale locale, const char *template, const char *expected)
{
    g_autoptr(json_t) context =
        test_json("{'domain': '<i>[[Search]]', 'at': '2026-05-03', 'one': 1, 'two': 2}");
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_autoptr(GString) out = g_string_new(NULL);
    TemplateClock clock = {instant_from_date(2026, 6, 1), zone, locale};
    g_assert_true(template_render_text(out, template, context, &clock, NULL));
    g_assert_cmpstr(out->str, ==, expected);
}

static void marked_text_is_translated_with_its_values_escaped(void)
{
    expect_rendered(
        CHINESE,
        "[[The submitter proved control of <strong>{{domain}}</strong>.\n  The name and "
        "description are their own words.]]",
        "提交者已證明其控制 <strong>&lt;i&gt;[[Search]]</strong>。名稱與描述皆為其自述。");
    expect_rendered(CHINESE, "{{at|date}} {{at|age}} {{none|count}} [[Lorem]]",
                    "2026 年 5 月 3 日 29 天前 未知 Lorem");
    expect_rendered(LOCALE_ENGLISH,
                    "[[{{one|plural:entry:entries}}, {{two|plural:entry:entries}}]]",
                    "entry, entries");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/translation/order-of-choices",
                    a_choice_outranks_a_cookie_which_outranks_the_browser);
    g_test_add_func("/translation/sentences-by-format", sentences_are_recognised_by_their_formats);
    g_test_add_func("/translation/names-stay", names_and_unknown_text_stay_as_they_are);
    g_test_add_func("/translation/format-needs-its-words", a_format_needs_all_its_words);
    g_test_add_func("/translation/marked-text", marked_text_is_translated_with_its_values_escaped);
    return g_test_run();
}
