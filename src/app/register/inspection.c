#include "app/register/inspection.h"

#include "base/message.h"
#include "base/text.h"
#include "rules/register/capability.h"
#include "rules/register/tool_list.h"
#include "sandbox/parsers/tools.h"

enum {
    KEPT_RULES = 5
};

McpTarget inspection_target(const Settings *settings)
{
    double seconds = settings_number(settings, "net.timeout_seconds");
    return (McpTarget){.timeout_seconds = seconds, .total_seconds = INSPECTION_TIMEOUTS * seconds};
}

static gboolean any_has(const json_t *objects, const char *key, const char *value)
{
    for (size_t i = 0; i < json_array_size(objects); i++) {
        if (text_equal(member_text(json_array_get(objects, i), key), value))
            return TRUE;
    }
    return FALSE;
}

static json_t *capability_names(const json_t *evidence)
{
    json_t *names = json_array();
    for (int i = 0; i < CAPABILITY_COUNT; i++) {
        if (any_has(evidence, "capability", capability_definitions[i].name))
            json_array_append_new(names, json_string(capability_definitions[i].name));
    }
    return names;
}

static void sum_up_findings(json_t *listing, const GPtrArray *findings)
{
    gint64 counts[SEVERITY_COUNT] = {0};
    json_t *rules = json_array();
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        counts[finding->severity]++;
        if (json_array_size(rules) < KEPT_RULES && !any_has(rules, "rule", finding->rule))
            json_array_append_new(rules, json_pack("{s:s, s:s, s:s}", "rule", finding->rule,
                                                   "severity", severity_name(finding->severity),
                                                   "message", finding->message));
    }
    json_t *by_severity = json_object();
    for (int severity = SEVERITY_CRITICAL; severity >= 0; severity--)
        member_set(by_severity, severity_name((Severity)severity), json_integer(counts[severity]));
    member_set(listing, "findings", by_severity);
    member_set(listing, "rules", rules);
}

/* Why the tools cannot be rated as a whole, or NULL. The caller unrefs. */
static json_t *shortfall(const json_t *survey, gboolean scanned)
{
    if (!member_is_true(survey, "complete"))
        return member_message(survey, "cause");
    const json_t *tools = member_get(survey, "tools");
    for (size_t i = 0; i < json_array_size(tools); i++) {
        if (!member_text(json_array_get(tools, i), "name"))
            return message_new(N_("[nameless_tool] tool %zu of the list has no name"), i + 1);
    }
    return scanned
               ? NULL
               : message_new(N_(
                     "[scan_cut_short] some of the text could not be scanned within the limits"));
}

static json_t *count_of(const json_t *survey, const char *list)
{
    return json_integer((json_int_t)json_array_size(member_get(survey, list)));
}

static json_t *listing_new(const json_t *survey, const json_t *tools, gboolean complete)
{
    const char *instructions = member_text(survey, "instructions");
    json_t *listing = json_pack(
        "{s:b, s:o?, s:o, s:o}", "complete", complete, "tool_count",
        complete || json_array_size(tools) ? count_of(survey, "tools") : NULL, "prompt_count",
        count_of(survey, "prompts"), "resource_count", count_of(survey, "resources"));
    if (complete)
        member_set_text(listing, "digest", tool_list_digest(tools).hex);
    if (!text_is_empty(instructions))
        member_set_text(listing, "instructions_digest", digest_text(instructions).hex);
    return listing;
}

static gboolean has_lists(const json_t *survey)
{
    return member_get(survey, "server") || text_equal(member_text(survey, "source"), "captured");
}

/* `scan` is NULL for a survey without lists. */
static json_t *inspection_new(const json_t *survey, const ToolScan *scan)
{
    json_t *inspection = json_object();
    members_copy(inspection, survey, "source", "reachability", "cause", "server", "auth");
    member_set_message(inspection, "cause", member_message(survey, "cause"));
    if (!scan)
        return inspection;

    const GPtrArray *findings = scan->findings;
    json_t *cause = shortfall(survey, scan->is_complete);
    json_t *tools = tool_list_canonical(member_get(survey, "tools"));
    json_t *evidence = json_incref(scan->capabilities);
    json_t *listing = listing_new(survey, tools, !cause);
    member_set(listing, "capabilities", capability_names(evidence));
    sum_up_findings(listing, findings);

    member_set_message(inspection, "cause", cause);
    member_set(inspection, "listing", listing);
    member_set(inspection, "details",
               json_pack("{s:o, s:s?, s:o, s:o}", "tools", tools, "instructions",
                         member_text(survey, "instructions"), "poisoning", findings_json(findings),
                         "capabilities", evidence));
    return inspection;
}

json_t *inspection_with_opinion(Opinion *opinion, const Scanner *scanner, const json_t *survey)
{
    g_autoptr(ToolScan) scan = has_lists(survey) ? tool_scan_of_survey(scanner, survey) : NULL;
    g_autoptr(GError) failure = NULL;
    if (scan && opinion && !opinion_on_survey(opinion, scanner, survey, scan->findings, &failure))
        scan->is_complete = FALSE;
    json_t *inspection = inspection_new(survey, scan);
    if (failure && member_is_true(survey, "complete"))
        member_set_message(inspection, "cause", error_message(failure));
    return inspection;
}

json_t *inspection_of_survey(const Scanner *scanner, const json_t *survey)
{
    return inspection_with_opinion(NULL, scanner, survey);
}

json_t *inspection_in_sandbox(Sandbox *sandbox, const Scanner *scanner, const json_t *survey,
                              GError **error)
{
    g_autoptr(ToolScan) scan =
        has_lists(survey) ? sandbox_scan_tools(sandbox, scanner, survey, error) : NULL;
    return scan || !has_lists(survey) ? inspection_new(survey, scan) : NULL;
}

void inspection_add_code_findings(json_t *inspection, const GPtrArray *findings)
{
    json_t *listing = member_get(inspection, "listing");
    g_autoptr(json_t) of_code = json_object();
    sum_up_findings(of_code, findings);
    json_object_set(listing, "code_findings", member_get(of_code, "findings"));
    json_array_extend(member_get(listing, "rules"), member_get(of_code, "rules"));
}

json_t *inspection_difference(const json_t *before, const json_t *after)
{
    return server_text_difference(member_get(before, "tools"), member_text(before, "instructions"),
                                  member_get(after, "tools"), member_text(after, "instructions"));
}
