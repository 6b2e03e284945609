#include "support/expect.h"
#include "view/template.h"
#include "view/template_parse.h"

static char *render(const char *template, const char *context_text, GError **error)
{
    g_autoptr(json_t) context = test_json(context_text);
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier("Asia/Taipei");
    TemplateClock clock = {instant_from_date(2026, 6, 1), zone};
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GArray) steps = template_parse(template, clock.locale, error);
    return steps && template_render_steps(out, steps, context, &clock, error) ? g_strdup(out->str)
                                                                              : NULL;
}

static void expect_rendered(const char *template, const char *context, const char *expected)
{
    g_autofree char *rendered = render(template, context, NULL);
    g_assert_cmpstr(rendered, ==, expected);
}

static void values_are_escaped_and_never_expanded(void)
{
    expect_rendered("{{a}}", "{'a': '<b>&\\u0022\\u0027{{a}}'}", "&lt;b&gt;&amp;&quot;&#39;{{a}}");
}

static void sections_repeat_and_see_outer_names(void)
{
    expect_rendered(
        "{{#rows}}{{n}}{{unit.name}} {{/rows}}{{^none}}empty{{/none}}{{#zero}}{{.}}{{/zero}}",
        "{'rows': [{'n': 1}, {'n': 2.5}], 'unit': {'name': 'x'}, 'none': [], 'zero': 0}",
        "1x 2.5x empty0");
}

static void only_web_addresses_become_links(void)
{
    expect_rendered("{{#u}}{{.|href}} {{/u}}",
                    "{'u': ['https://a.example/', '/a', 'javascript:x', '//a.example', "
                    "'/\\\\a.example', '/\\t/a', null]}",
                    "https://a.example/ /a # # # # # ");
}

static void times_are_shown_in_the_sites_zone(void)
{
    expect_rendered("{{t|time}}; {{t|age}}; {{missing|date}}", "{'t': '2026-05-03T20:05:00Z'}",
                    "4 May 2026, 04:05 (Asia/Taipei); 28 days ago; unknown");
}

static void a_share_is_never_rounded_to_none_or_all(void)
{
    expect_rendered("{{#s}}{{.|percent}} {{/s}}", "{'s': [0, 0.001, 0.64, 0.999, 1]}",
                    "0% &lt;1% 64% &gt;99% 100% ");
}

static void controls_and_non_characters_are_replaced(void)
{
    expect_rendered("{{a}}", "{'a': '\\u202e\\u2066\\u2026'}", "\uFFFD\uFFFD\u2026");
    expect_rendered("{{a}}", "{'a': '\\u0007\\u0085\\u00a0\\uffff\\ufffc'}",
                    "\uFFFD\uFFFD\u00A0\uFFFD\uFFFC");
}

static void mistakes_in_a_template_are_errors(void)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(render("{{#a}}{{/b}}", "{}", &error));
    expect_error(&error, ERROR_UNAVAILABLE, "not closed");
    g_assert_null(render("{{a|raw}}", "{}", &error));
    expect_error(&error, ERROR_UNAVAILABLE, "unknown filter");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/template/values-are-escaped", values_are_escaped_and_never_expanded);
    g_test_add_func("/template/sections-repeat", sections_repeat_and_see_outer_names);
    g_test_add_func("/template/only-web-addresses-link", only_web_addresses_become_links);
    g_test_add_func("/template/times-in-the-sites-zone", times_are_shown_in_the_sites_zone);
    g_test_add_func("/template/mistakes-are-errors", mistakes_in_a_template_are_errors);
    g_test_add_func("/template/shares-near-the-ends", a_share_is_never_rounded_to_none_or_all);
    g_test_add_func("/template/forbidden-characters", controls_and_non_characters_are_replaced);
    return g_test_run();
}
