#include "mcp/tools.h"

#include "base/json_write.h"
#include "base/text.h"
#include "formats/reviews/schema_check.h"
#include "mcp/tool_runs.h"

static const struct {
    const char *name;
    ToolRun run;
} runs[] = {
    {"check", tool_check},
    {"search", tool_search},
    {"compare", tool_compare},
    {"get_scorecard", tool_get_scorecard},
    {"get_history", tool_get_history},
    {"check_config", tool_check_config},
};

json_t *mcp_tools_list(void)
{
    g_autoptr(json_t) document = schema_load("mcp/tools.json");
    json_t *tools = member_get(document, "tools");
    for (size_t i = 0; i < json_array_size(tools); i++)
        json_object_set(json_array_get(tools, i), "annotations",
                        member_get(document, "annotations"));
    return json_incref(tools);
}

static gboolean check_arguments(const char *name, const json_t *arguments, GError **error)
{
    g_autoptr(json_t) tools = mcp_tools_list();
    const json_t *schema = NULL;
    for (size_t i = 0; i < json_array_size(tools); i++)
        if (text_equal(member_text(json_array_get(tools, i), "name"), name))
            schema = member_get(json_array_get(tools, i), "inputSchema");
    return schema_check(schema, arguments, error);
}

static json_t *failure(const App *app, const char *name, const GError *error)
{
    const char *message = error->message;
    /* Such a cause may name a path or a host of ours, so it goes to the log alone. */
    if (error_code(error) == ERROR_UNAVAILABLE) {
        app_notice(app, "MCP tool %s: %s", name, message);
        message = "the registry could not answer, so nothing was checked";
    }
    return json_pack("{s:[{s:s, s:o}], s:b}", "content", "type", "text", "text", json_text(message),
                     "isError", TRUE);
}

static json_t *run_tool(App *app, const char *name, ToolRun run, const json_t *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Policy) policy =
        check_arguments(name, arguments, &error) ? lookup_policy(app, &error) : NULL;
    json_t *result = policy ? run(app, policy, arguments, &error) : NULL;
    if (!result)
        return failure(app, name, error);
    /* Clients older than structuredContent read the same from the text. */
    g_autofree char *text = json_write(result, JSON_STYLE_COMPACT);
    return json_pack("{s:[{s:s, s:s}], s:o, s:b}", "content", "type", "text", "text", text,
                     "structuredContent", result, "isError", FALSE);
}

json_t *mcp_tools_call(App *app, const char *name, const json_t *arguments)
{
    g_autoptr(json_t) none = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
        if (text_equal(runs[i].name, name))
            return run_tool(app, name, runs[i].run, arguments ? arguments : none);
    return NULL;
}
