#include "base/message.h"
#include "support/expect.h"
#include "view/catalogue.h"
#include "view/template.h"
#include "view/template_parse.h"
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

/* By way of a stored document, as a page gets it. */
static void expect_message(json_t *message, const char *english, const char *chinese)
{
    g_autoptr(json_t) document = json_object();
    member_set_message(document, "reason", message);
    g_autofree char *stored = json_dumps(document, 0);
    g_autoptr(json_t) loaded = json_parse(stored, -1, NULL);
    g_autoptr(json_t) found = member_message(loaded, "reason");
    g_autofree char *translated = catalogue_translate_message(CHINESE, found);
    g_assert_cmpstr(member_text(loaded, "reason"), ==, english);
    g_assert_cmpstr(translated, ==, chinese);
}

static void a_message_is_translated_by_its_code_whatever_its_english(void)
{
    expect_message(message_new("[some_failed] %d of %zu went wrong", 2, (size_t)5),
                   "2 of 5 went wrong", "適用的 5 項檢查中有 2 項未通過。");
    expect_message(message_new("[passed_but] Passed on %p, but %s",
                               message_date(instant_from_date(2026, 5, 3)), "that has expired"),
                   "Passed on 3 May 2026, but that has expired",
                   "於 2026 年 5 月 3 日通過自動檢查，但該結果已過期");
    expect_message(message_new("[from_the_future] %.3s is %g%%", "lorem", 1.5), "lor is 1.5%",
                   "lor is 1.5%");
}

static void words_that_were_stored_without_a_code_still_read(void)
{
    expect_chinese("Automated checks no longer all pass", "自動檢查不再全數通過");
    expect_chinese("Warning raised: Stars", "發出警告：星數");
    expect_chinese("The homepage answered 200.", "The homepage answered 200.");
}

static void names_and_unknown_text_stay_as_they_are(void)
{
    expect_message(message_new("[review_title] %s", "Search"), "Search", "Search 的評測");
    expect_message(message_new("[review_title] %s", "{1|t} %s"), "{1|t} %s", "{1|t} %s 的評測");
    expect_chinese("some days", "some days");
    expect_chinese("lorem; ipsum: dolor, sit", "lorem; ipsum: dolor, sit");
    expect_chinese("", "");
}

static void an_error_keeps_its_message_until_it_is_reworded(void)
{
    g_autoptr(GError) error = NULL;
    g_assert_false(
        fail_with(&error, ERROR_INPUT, message_new("[not_hidden] %s is not hidden", "x")));
    g_autoptr(GError) copy = g_error_copy(error);
    g_prefix_error(&error, "lorem: ");
    expect_message(error_message(copy), "x is not hidden", "x 並未隱藏");
    expect_message(error_message(error), "lorem: x is not hidden", "lorem: x is not hidden");
}

static void expect_rendered(Locale locale, const char *template, const char *expected)
{
    g_autoptr(json_t) context =
        test_json("{'domain': '<i>[[Search]]', 'at': '2026-05-03', 'one': 1, 'two': 2}");
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_autoptr(GString) out = g_string_new(NULL);
    TemplateClock clock = {instant_from_date(2026, 6, 1), zone, locale};
    g_autoptr(GArray) steps = template_parse(template, locale, NULL);
    g_assert_true(template_render_steps(out, steps, context, &clock, NULL));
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
    g_test_add_func("/translation/by-code",
                    a_message_is_translated_by_its_code_whatever_its_english);
    g_test_add_func("/translation/without-a-code",
                    words_that_were_stored_without_a_code_still_read);
    g_test_add_func("/translation/names-stay", names_and_unknown_text_stay_as_they_are);
    g_test_add_func("/translation/errors", an_error_keeps_its_message_until_it_is_reworded);
    g_test_add_func("/translation/marked-text", marked_text_is_translated_with_its_values_escaped);
    return g_test_run();
}
