#include "rules/battery/checks.h"

#include "base/message.h"
#include "base/text.h"

#include <string.h>

const BatteryCheck battery_checks[CHECK_COUNT] = {
    {"homepage", N_("Homepage"), N_("Always."),
     N_("It answers with a 2xx status, after redirects.")},
    {"pricing", N_("Pricing"), N_("A pricing URL is declared."),
     N_("It answers 2xx, and its visible text has a currency figure such as $20, 19,99 € or "
        "99元.")},
    {"endpoint", N_("Endpoint"), N_("The interfaces include api or mcp."),
     N_("The declared endpoint gives any status below 500 without credentials. MCP is asked by "
        "POST.")},
    {"auth", N_("Authentication"), N_("A method other than none is declared."),
     N_("The endpoint answers 401 or 403, or each method shows in its headers, its OAuth metadata "
        "or "
        "the homepage's text.")},
    {"capabilities", N_("Capabilities"), N_("Some are declared."),
     N_("Each one's words are in the homepage's visible text, title or description, whatever their "
        "case, plurals or hyphens.")},
};

const char *const check_result_names[RESULT_COUNT] = {"pass", "fail", "skip"};
const char *const run_outcome_names[RUN_OUTCOME_COUNT] = {"pass", "partial", "fail", "unreachable",
                                                          "aborted"};

static int count_results(const CheckResult results[CHECK_COUNT], CheckResult wanted)
{
    int count = 0;
    for (int check = 0; check < CHECK_COUNT; check++)
        count += results[check] == wanted;
    return count;
}

static int ran_beyond_homepage(const CheckResult results[CHECK_COUNT])
{
    return CHECK_COUNT - 1 - count_results(results, RESULT_SKIP);
}

RunOutcome run_outcome_of(gboolean homepage_answered, const CheckResult results[CHECK_COUNT])
{
    int failures = count_results(results, RESULT_FAIL);
    if (!homepage_answered)
        return RUN_UNREACHABLE;
    if (failures >= FAILURES_TO_FAIL)
        return RUN_FAIL;
    if (failures > 0 || ran_beyond_homepage(results) < CHECKS_BEYOND_HOMEPAGE_TO_PASS)
        return RUN_PARTIAL;
    return RUN_PASS;
}

json_t *run_outcome_reason(RunOutcome outcome, const CheckResult results[CHECK_COUNT])
{
    int failures = count_results(results, RESULT_FAIL), ran = ran_beyond_homepage(results) + 1;
    if (outcome == RUN_UNREACHABLE)
        return message_new(N_("[homepage_silent] The homepage gave no HTTP response."));
    if (outcome == RUN_PASS)
        return message_new(N_("[all_passed] All %d checks that applied passed."), ran);
    if (failures == 0)
        return message_new(
            N_("[too_few_checks] Too little could be checked: a pass needs %d checks beyond the "
               "homepage. Declare a pricing URL, an endpoint or capabilities."),
            CHECKS_BEYOND_HOMEPAGE_TO_PASS);
    if (ran == 1)
        return message_new(N_("[only_check_failed] The only check that applied failed."));
    return message_new(N_("[some_failed] %d of the %d checks that applied failed."), failures, ran);
}

RunOutcome run_outcome(const json_t *run)
{
    int position = text_position(member_text(run, "outcome"), run_outcome_names, RUN_OUTCOME_COUNT);
    return position < 0 ? RUN_ABORTED : (RunOutcome)position;
}

CheckResult run_result(const json_t *run, CheckId check)
{
    const char *name = member_text(json_array_get(member_get(run, "checks"), check), "result");
    int position = text_position(name, check_result_names, RESULT_COUNT);
    return position < 0 ? RESULT_SKIP : (CheckResult)position;
}

json_t *declared_auth_methods(const json_t *claims)
{
    json_t *methods = json_array(), *method;
    size_t i;
    json_array_foreach(member_get(claims, "auth"), i, method)
        if (json_is_string(method) && !text_equal(json_string_value(method), "none"))
            json_array_append(methods, method);
    return methods;
}

static gboolean declares_auth(const json_t *claims)
{
    g_autoptr(json_t) methods = declared_auth_methods(claims);
    return json_array_size(methods) > 0;
}

json_t *check_skip_reason(CheckId check, const json_t *claims)
{
    const json_t *interfaces = member_get(claims, "interfaces");
    if (check == CHECK_PRICING && !member_text(claims, "pricing_url"))
        return message_new(N_("[no_pricing_url] No pricing URL is declared."));
    if (check == CHECK_ENDPOINT && !json_list_has(interfaces, "api") &&
        !json_list_has(interfaces, "mcp"))
        return message_new(N_("[no_interface] The interfaces include neither api nor mcp."));
    if (check == CHECK_AUTH && !declares_auth(claims))
        return message_new(N_("[no_auth_method] No authentication method is declared."));
    if (check == CHECK_CAPABILITIES && json_array_size(member_get(claims, "capabilities")) == 0)
        return message_new(N_("[no_capabilities] No capabilities are declared."));
    return NULL;
}

Digest checked_claims_digest(const json_t *claims)
{
    static const char *const names[] = {"homepage",   "pricing_url", "endpoint",
                                        "interfaces", "auth",        "capabilities"};
    g_autoptr(GString) form = g_string_new(NULL);
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (size_t name = 0; name < G_N_ELEMENTS(names); name++) {
        const json_t *claim = member_get(claims, names[name]);
        g_ptr_array_set_size(items, 0);
        if (json_is_string(claim))
            g_ptr_array_add(items, (gpointer)json_string_value(claim));
        for (size_t i = 0; i < json_array_size(claim); i++)
            g_ptr_array_add(items, (gpointer)json_string_value(json_array_get(claim, i)));
        g_ptr_array_sort(items, text_compare_items);
        /* A claim's text holds neither a NUL nor a line break. */
        for (guint i = 0; i < items->len; i++)
            if (items->pdata[i])
                g_string_append_c(g_string_append(form, items->pdata[i]), '\0');
        g_string_append_c(form, '\n');
    }
    return digest_bytes(form->str, form->len);
}
