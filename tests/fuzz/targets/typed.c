/* What an operator types: settings, policies, scan rules, waivers and templates; and translation.
 */
#include "target.h"

#include "formats/policy/policy_file.h"
#include "formats/reviews/placeholders.h"
#include "scan/waiver.h"
#include "settings/settings.h"
#include "view/catalogue.h"
#include "view/template.h"
#include "view/template_parse.h"

static void assert_refusal_has_cause(gboolean is_read, GError **error)
{
    g_assert_cmpint(is_read, ==, *error == NULL);
    g_clear_error(error);
}

static void read_rules(const char *text)
{
    GError *error = NULL;
    RuleSet *rules = rule_set_new();
    assert_refusal_has_cause(rule_set_add(rules, (RuleFile){"rules", text}, TRUE, &error), &error);
    g_autoptr(GPtrArray) waivers = waivers_new();
    assert_refusal_has_cause(waivers_add(waivers, text, "waivers", rules, FUZZ_NOW, &error),
                             &error);
    rule_set_free(rules);
}

static void fill_templates(const char *text)
{
    g_autoptr(json_t) values =
        json_pack("{s:s, s:f, s:s, s:{s:n}, s:[{s:s}]}", "name", "<\1>", "score", 0.5, "at",
                  "2026-05-03T10:35:00Z", "a", "b", "list", "url", "https://example.com/<\1>");
    check_text(placeholders_fill_text(text, values));
    check_text(catalogue_translate(LOCALE_TRADITIONAL_CHINESE, text));

    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_autoptr(GString) page = g_string_new(NULL);
    GError *error = NULL;
    g_autoptr(GArray) steps = template_parse(text, LOCALE_ENGLISH, &error);
    assert_refusal_has_cause(
        steps &&
            template_render_steps(page, steps, values, &(TemplateClock){FUZZ_NOW, zone}, &error),
        &error);
    g_assert_true(strchr(text, '\1') || !strstr(page->str, "<\1"));
}

static void run(const FuzzInput *input)
{
    GError *error = NULL;
    g_autoptr(Settings) settings = settings_new();
    assert_refusal_has_cause(settings_apply_ini(settings, input->text, &error), &error);
    g_autoptr(Policy) policy = policy_parse(input->text, &error);
    assert_refusal_has_cause(policy != NULL, &error);
    read_rules(input->text);
    fill_templates(input->text);
}

const FuzzTarget typed_target = {"typed", run};
