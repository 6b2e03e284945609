#include "sandbox/parsers/tools.h"

#include "rules/register/capability.h"
#include "rules/register/tool_list.h"
#include "sandbox/parsers/findings.h"
#include "sandbox/values.h"
#include "scan/tools/poisoning.h"

#define MAX_TOOLS_REPLY_BYTES (16 * MEBIBYTE)

static ToolScan *tool_scan_new(void)
{
    ToolScan *scan = g_new(ToolScan, 1);
    *scan = (ToolScan){FALSE, findings_new(), json_array()};
    return scan;
}

void tool_scan_free(ToolScan *scan)
{
    g_ptr_array_unref(scan->findings);
    json_decref(scan->capabilities);
    g_free(scan);
}

ToolScan *tool_scan_of_survey(const Scanner *scanner, const json_t *survey)
{
    ToolScan *scan = tool_scan_new();
    scan->is_complete = poisoning_scan(scanner, survey, scan->findings);
    g_autoptr(json_t) tools = tool_list_canonical(member_get(survey, "tools"));
    for (size_t i = 0; i < json_array_size(tools); i++) {
        const json_t *tool = json_array_get(tools, i);
        g_autoptr(json_t) found = tool_capabilities(tool);
        for (size_t j = 0; j < json_array_size(found); j++)
            member_set(json_array_get(found, j), "tool", json_or_null(member_get(tool, "name")));
        json_array_extend(scan->capabilities, found);
    }
    return scan;
}

static GVariant *run_scan(GVariant *request, ChildMemory *memory)
{
    const char *recipe, *text;
    g_variant_get(request, "(&s&s)", &recipe, &text);
    g_autoptr(json_t) survey = json_parse(text, -1, NULL);
    g_autoptr(ToolScan) scan = tool_scan_of_survey(child_scanner(memory, recipe), survey);
    return g_variant_new("(b@s@s)", survey && scan->is_complete,
                         variant_of_findings(scan->findings), variant_of_json(scan->capabilities));
}

const Parser tool_list_parser = {"tool list", "(ss)", "(bss)", MAX_TOOLS_REPLY_BYTES, run_scan};

static gboolean are_capabilities(const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!member_text(json_array_get(list, i), "capability"))
            return FALSE;
    return json_is_array(list);
}

ToolScan *tool_scan_of_reply(GVariant *reply, GError **error)
{
    g_autoptr(ToolScan) scan = tool_scan_new();
    const char *text;
    g_variant_get(reply, "(b&s&s)", &scan->is_complete, NULL, &text);
    g_autoptr(json_t) capabilities = json_parse(text, -1, NULL);
    if (!findings_add_from(scan->findings, reply, 1) || !are_capabilities(capabilities))
        return sandbox_refuse_reply(&tool_list_parser, error);
    json_array_extend(scan->capabilities, capabilities);
    return g_steal_pointer(&scan);
}

ToolScan *sandbox_scan_tools(Sandbox *sandbox, const Scanner *scanner, const json_t *survey,
                             GError **error)
{
    GVariant *value =
        g_variant_new("(@s@s)", variant_of_json(scanner_recipe(scanner)), variant_of_json(survey));
    g_autoptr(GError) fault = NULL;
    g_autoptr(GVariant) reply = sandbox_ask(
        sandbox, (SandboxRequest){&tool_list_parser, value, POISONING_MAX_SECONDS}, &fault);
    ToolScan *scan = reply ? tool_scan_of_reply(reply, &fault) : NULL;
    if (!g_error_matches(fault, SANDBOX_ERROR, SANDBOX_CANNOT_START))
        return scan ? scan : tool_scan_new();
    g_propagate_error(error, g_steal_pointer(&fault));
    return NULL;
}
