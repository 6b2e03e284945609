#include "formats/sarif.h"

#include "base/text.h"

/* What code scanning shows for each result: the score of its rule. */
static void each_result_is_shown_at_its_own_severity(void)
{
    static const char *const scores[SEVERITY_COUNT] = {"2.0", "5.0", "8.0", "9.5"};
    const Severity severities[] = {SEVERITY_LOW, SEVERITY_HIGH, SEVERITY_LOW, SEVERITY_CRITICAL};
    g_autoptr(Sarif) sarif = sarif_new();
    for (guint i = 0; i < G_N_ELEMENTS(severities); i++) {
        Finding finding = {.rule = (char *)"rule",
                           .severity = severities[i],
                           .category = (char *)"security",
                           .line = i + 1,
                           .excerpt = (char *)"text",
                           .message = (char *)"A message."};
        sarif_add_finding(sarif, &finding, "SKILL.md", NULL);
    }
    g_autoptr(json_t) document = sarif_document(sarif);
    const json_t *run = json_array_get(member_get(document, "runs"), 0);
    const json_t *rules = member_get(member_get(member_get(run, "tool"), "driver"), "rules");
    g_assert_cmpuint(json_array_size(rules), ==, 3);
    for (guint i = 0; i < G_N_ELEMENTS(severities); i++) {
        const json_t *result = json_array_get(member_get(run, "results"), i);
        const json_t *rule = json_array_get(rules, (size_t)member_integer(result, "ruleIndex", -1));
        const json_t *properties = member_get(rule, "properties");
        g_assert_cmpstr(member_text(rule, "id"), ==, member_text(result, "ruleId"));
        g_assert_cmpstr(member_text(properties, "security-severity"), ==, scores[severities[i]]);
        g_assert_cmpuint(json_array_size(member_get(properties, "tags")), ==, 1);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sarif/own-severity", each_result_is_shown_at_its_own_severity);
    return g_test_run();
}
