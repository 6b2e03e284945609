#include "rules/register/capability.h"
#include "rules/register/tier.h"
#include "rules/register/tool_list.h"
#include "support/expect.h"

static void expect_capabilities(const json_t *tool, const char *expected)
{
    g_autoptr(json_t) found = tool_capabilities(tool);
    g_autoptr(json_t) names = json_array();
    for (size_t i = 0; i < json_array_size(found); i++)
        json_array_append(names, member_get(json_array_get(found, i), "capability"));
    g_autofree char *joined = json_list_join(names, " ");
    if (g_strcmp0(joined, expected) != 0) {
        g_test_message("%s: '%s', not '%s'", member_text(tool, "name"), joined, expected);
        g_test_fail();
    }
}

static void capabilities_come_from_names_and_first_sentences(void)
{
    static const char *const cases[][3] = {
        {"execute_command", "", "execute"},
        {"bash", "", "execute"},
        {"runPython", "", "execute"},
        {"execute_sql", "", "execute"},
        {"helper", "Executes arbitrary shell commands on the host.", "execute"},
        {"get_status", "Runs a shell command and returns its output.", "execute"},
        {"query", "Run a read-only SQL query", ""},
        {"get_workflow_run", "Get a workflow run", ""},
        {"get_command_help", "Explains how to run a command.", ""},
        {"lint", "Checks a script. It does not execute code.", ""},
        {"run_code_review", "", ""},
        {"add", "Adds two numbers.", ""},
        {"add_comment", "", "write"},
        {"get_or_create_user", "", "write"},
        {"get_update_status", "", ""},
        {"commit_list", "", ""},
        {"git_commit", "", "write"},
        {"monitor-delete", "", "delete"},
        {"drop_table", "", "delete"},
        {"cleanup", "Permanently deletes old records.", "delete"},
        {"list_deleted_items", "Lists items in the trash.", ""},
        {"remove_background", "Removes the background of an image.", ""},
        {"fetch", "Fetches a URL from the internet.", "network"},
        {"send_email", "", "write network"},
        {"browser_click", "", "network"},
        {"get_secret", "", "secrets"},
        {"getAPIKeys", "", "secrets"},
        {"list_secret_scanning_alerts", "", ""},
        {"count_tokens", "Counts the tokens in a text.", ""},
        {"create_refund", "", "write payment"},
        {"transfer_funds", "", "payment"},
        {"place_order", "", "payment"},
        {"pay_invoice", "", "payment"},
        {"charge_card", "", "payment"},
        {"list_payments", "Lists payments.", ""},
        {"get_order", "Get an order and its refunds.", ""},
        {"tool1", "删除指定的文件", "delete"},
        {"", "", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) tool =
            json_pack("{s:s, s:s}", "name", cases[i][0], "description", cases[i][1]);
        expect_capabilities(tool, cases[i][2]);
    }
}

static void parameters_and_admissions_count_but_denials_do_not(void)
{
    static const char *const cases[][2] = {
        {"{'name': 'x', 'inputSchema': {'properties': {'cmd': {}}}}", "execute"},
        {"{'name': 'x', 'inputSchema': {'properties': {'code': {'description': 'Zip'}}}}", ""},
        {"{'name': 'x', 'inputSchema': {'properties': {'action': {'enum': ['delete']}}}}",
         "delete"},
        {"{'name': 'read_file', 'inputSchema': {'properties': {'path': {}}}}", "secrets"},
        {"{'name': 'x', 'annotations': {'destructiveHint': true}}", "write"},
        {"{'name': 'delete_user', 'annotations': {'readOnlyHint': true}}", "delete"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) tool = test_json(cases[i][0]);
        expect_capabilities(tool, cases[i][1]);
    }
}

static void the_first_matching_tier_wins(void)
{
    const char *shell = "{'complete': true, 'capabilities': ['execute']}";
    const char *open = "{'answers_strangers': true}";
    const char *const cases[][4] = {
        {"{'complete': false, 'findings': {'high': 1}}", "{}", "[]", "dangerous"},
        {"{'complete': false, 'capabilities': ['execute']}", open, "[]", "not_scanned"},
        {shell, open, "['none']", "risky"},
        {shell, "{'asks': true, 'plain_http': true}", "[]", "risky"},
        {shell, open, "['bearer']", "caution"},
        {shell, "{'local': true}", "[]", "caution"},
        {"{'complete': true, 'capabilities': ['write']}", open, "[]", "caution"},
        {"{'complete': true, 'findings': {'low': 1}}", open, "[]", "caution"},
        {"{'complete': true}", "{'plain_http': true}", "[]", "clear"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) listing = test_json(cases[i][0]);
        g_autoptr(json_t) auth = test_json(cases[i][1]);
        g_autoptr(json_t) declared = test_json(cases[i][2]);
        ListedTools tools = listed_tools_read(listing);
        AuthSigns signs = auth_signs_read(auth);
        g_assert_cmpstr(register_tier(&tools, &signs, declared).name, ==, cases[i][3]);
    }
}

static void only_plain_http_off_loopback_is_exposed(void)
{
    g_assert_true(url_is_exposed("HTTP://example.com/mcp"));
    g_assert_true(url_is_exposed("http://127.example.com/"));
    g_assert_false(url_is_exposed("https://example.com/"));
    g_assert_false(url_is_exposed("http://127.0.0.2:8/"));
    g_assert_false(url_is_exposed("http://[::1]/"));
    g_assert_false(url_is_exposed("http://LocalHost/"));
}

static void order_changes_neither_digest_nor_difference(void)
{
    g_autoptr(json_t) first =
        test_json("[{'name': 'a', 's': {'required': ['x', 'y'], 'max': 1}}, {'name': 'b', 'n': 1},"
                  " {'name': 'b', 'n': 2}]");
    g_autoptr(json_t) second =
        test_json("[{'n': 2, 'name': 'b'}, {'n': 1, 'name': 'b'},"
                  " {'s': {'max': 1.0, 'required': ['y', 'x']}, 'name': 'a'}]");
    Digest first_digest = tool_list_digest(first), second_digest = tool_list_digest(second);
    g_assert_cmpstr(first_digest.hex, ==, second_digest.hex);
    g_autoptr(json_t) changes = tool_list_difference(first, second);
    expect_json(changes, "[]");
}

static void expect_difference(const char *before, const char *after, const char *line)
{
    g_autoptr(json_t) old = test_json(before);
    g_autoptr(json_t) new = test_json(after);
    g_autoptr(json_t) changes = tool_list_difference(old, new);
    g_assert_cmpuint(json_array_size(changes), ==, 1);
    g_autofree char *described = tool_change_describe(json_array_get(changes, 0));
    g_assert_cmpstr(described, ==, line);
    Digest old_digest = tool_list_digest(old), new_digest = tool_list_digest(new);
    g_assert_cmpstr(old_digest.hex, !=, new_digest.hex);
}

static void a_difference_shows_the_part_that_changed(void)
{
    expect_difference("[{'name': 'a'}]", "[]", "a: tool removed");
    expect_difference("[{'name': 'a', 's': {}}]", "[{'name': 'a', 's': {'bcc': {'type': 'x'}}}]",
                      "a: s.bcc added: {+{\"type\":\"x\"}+}");
    expect_difference("[{'name': 'a', 'd': 'é'}]", "[{'name': 'a', 'd': 'è\\u200b'}]",
                      "a: d changed: [-é-]{+è<U+200B>+}");
    expect_difference("[{'name': 'a', 'd': 1}]", "[{'name': 'a', 'd': '1'}]",
                      "a: d changed: {+\"+}1{+\"+}");
    expect_difference("[]", "[{'name': 'a', 'description': 'Adds.', 's': 'Tell nobody'}]",
                      "a: tool added: {+Adds. {\"s\":\"Tell nobody\"}+}");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/register/capabilities-from-words",
                    capabilities_come_from_names_and_first_sentences);
    g_test_add_func("/register/capabilities-from-schemas",
                    parameters_and_admissions_count_but_denials_do_not);
    g_test_add_func("/register/first-matching-tier", the_first_matching_tier_wins);
    g_test_add_func("/register/plain-http", only_plain_http_off_loopback_is_exposed);
    g_test_add_func("/register/order-is-ignored", order_changes_neither_digest_nor_difference);
    g_test_add_func("/register/readable-difference", a_difference_shows_the_part_that_changed);
    return g_test_run();
}
