#include "formats/skills/front_matter.h"
#include "formats/skills/outline.h"
#include "rules/skills/quality.h"
#include "rules/skills/risk.h"
#include "support/expect.h"

#include <string.h>

static void expect_front_matter(const char *text, FrontMatterState state, const char *fields,
                                const char *body)
{
    FrontMatter front = front_matter_read(text, strlen(text));
    g_autoptr(json_t) read = front.fields;
    g_assert_cmpint(front.state, ==, state);
    expect_json(read, fields);
    g_assert_cmpstr(text + front.body_offset, ==, body);
}

static void front_matter_is_real_yaml(void)
{
    expect_front_matter(
        "---\nname: \"a\"\ndescription: >-\n  One\n  two\nmetadata:\n  v: 1.0\n---\nBody",
        FRONT_MATTER_VALID, "{'name': 'a', 'description': 'One two', 'metadata': {'v': '1.0'}}",
        "Body");
}

static void broken_front_matter_is_still_read(void)
{
    expect_front_matter("---\nname: a\ndescription: Use when: asked\n  twice\n---\nBody",
                        FRONT_MATTER_BROKEN,
                        "{'name': 'a', 'description': 'Use when: asked twice'}", "Body");
    expect_front_matter("---\nname: a\n\nBody", FRONT_MATTER_BROKEN, "{'name': 'a'}", "\nBody");
    expect_front_matter("\n---\nname: a\n---\n", FRONT_MATTER_BROKEN, "{'name': 'a'}", "");
    expect_front_matter("# Title\n---\n", FRONT_MATTER_MISSING, "{}", "# Title\n---\n");
}

static void aliases_and_deep_nesting_are_not_expanded(void)
{
    expect_front_matter("---\na: &x [1]\nb: *x\n---\n", FRONT_MATTER_BROKEN,
                        "{'a': '&x [1]', 'b': '*x'}", "");
    g_autofree char *brackets = g_strnfill(20000, '[');
    g_autofree char *deep = g_strconcat("---\na: ", brackets, "\n---\n", NULL);
    FrontMatter front = front_matter_read(deep, strlen(deep));
    g_assert_cmpint(front.state, ==, FRONT_MATTER_BROKEN);
    json_decref(front.fields);
}

static void names_follow_the_specification(void)
{
    g_assert_true(outline_name_is_valid("pdf-2", "pdf-2"));
    g_assert_false(outline_name_is_valid("pdf", "other"));
    static const char *const bad[] = {"", "Pdf", "-pdf", "pdf-", "p--df", "p df"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(outline_name_is_valid(bad[i], NULL));
}

static QualityInput with_known_source(const char *body)
{
    g_autoptr(json_t) fields =
        test_json("{'description': 'Merges reports. Use when the user has several PDFs.'}");
    QualityInput input = {{FRONT_MATTER_VALID, TRUE}, TRUE, TRUE, TRUE, TRUE, 2, 2};
    g_free(outline_read(&input.outline, fields, body, strlen(body)));
    return input;
}

static QualityInput well_made(void)
{
    g_autoptr(GString) body =
        g_string_new("# Merge\n## 輸入\nFiles.\n\n**Output:** one file\n## Example\n"
                     "```sh\n# not a heading\n```\n");
    for (int step = 1; step <= 12; step++)
        g_string_append_printf(body, "%d. Open the next file and add its pages to the end.\n",
                               step);
    return with_known_source(body->str);
}

static void a_well_made_skill_earns_every_point(void)
{
    QualityInput input = well_made();
    g_assert_cmpuint(input.outline.headings, ==, 3);
    g_assert_cmpint(quality_score(&input), ==, 100);
    input.languages_complete = 1;
    input.has_revision = FALSE;
    g_assert_cmpint(quality_score(&input), ==, 100 - 8 - 5);
}

static void a_stub_stays_under_the_gate_however_well_labelled(void)
{
    QualityInput input =
        with_known_source("# A\n## Inputs\n## Outputs\n## Example\n1. a\n2. b\n3. c\n");
    g_assert_cmpint(quality_score(&input), <, 70);
}

static void the_parts_add_up_to_the_published_weights(void)
{
    static const int weights[] = {35, 25, 25, 15};
    QualityInput input = well_made();
    g_autoptr(json_t) explained = quality_explain(&input);
    const json_t *groups = member_get(explained, "groups");
    g_assert_cmpuint(json_array_size(groups), ==, G_N_ELEMENTS(weights));
    for (size_t i = 0; i < G_N_ELEMENTS(weights); i++) {
        g_assert_cmpint(member_integer(json_array_get(groups, i), "maximum", 0), ==, weights[i]);
        g_assert_cmpint(member_integer(json_array_get(groups, i), "points", 0), ==, weights[i]);
    }
    g_assert_cmpint(quality_score(&(QualityInput){0}), ==, 0);
}

static void an_outline_survives_the_record(void)
{
    QualityInput input = well_made();
    g_autoptr(json_t) stored = skill_outline_json(&input.outline);
    SkillOutline read = skill_outline_from_json(stored);
    g_autoptr(json_t) again = skill_outline_json(&read);
    g_assert_true(json_equal(again, stored));
    g_assert_cmpint(read.outputs, ==, STATED_UNDER_A_LABEL);
}

static int deduction_of(const char *findings)
{
    g_autoptr(json_t) list = test_json(findings);
    g_autoptr(GPtrArray) read = findings_from_json(list);
    return risk_deduction(read);
}

static void risk_counts_each_rule_once_at_its_gravest_up_to_the_cap(void)
{
    g_assert_cmpint(deduction_of("[]"), ==, 0);
    g_assert_cmpint(
        deduction_of("[{'rule': 'a', 'severity': 'low'}, {'rule': 'a', 'severity': 'high'},"
                     " {'rule': 'b', 'severity': 'medium'}, {'rule': 'c', 'severity': 'low'}]"),
        ==, 17);
    g_assert_cmpint(
        deduction_of("[{'rule': 'a', 'severity': 'critical'}, {'rule': 'b', 'severity': 'high'}]"),
        ==, 30);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/front-matter/real-yaml", front_matter_is_real_yaml);
    g_test_add_func("/front-matter/broken", broken_front_matter_is_still_read);
    g_test_add_func("/front-matter/bounded", aliases_and_deep_nesting_are_not_expanded);
    g_test_add_func("/outline/names", names_follow_the_specification);
    g_test_add_func("/outline/round-trip", an_outline_survives_the_record);
    g_test_add_func("/quality/well-made", a_well_made_skill_earns_every_point);
    g_test_add_func("/quality/stub", a_stub_stays_under_the_gate_however_well_labelled);
    g_test_add_func("/quality/weights", the_parts_add_up_to_the_published_weights);
    g_test_add_func("/risk/deduction", risk_counts_each_rule_once_at_its_gravest_up_to_the_cap);
    return g_test_run();
}
