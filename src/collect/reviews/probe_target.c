#include "collect/reviews/probe_target.h"

#include "base/text.h"
#include "collect/reviews/a2a.h"
#include "collect/reviews/command.h"
#include "formats/reviews/placeholders.h"

struct ProbeTarget {
    TargetSpec spec;
    A2aAgent agent;
    McpSession *session;
};

const char *probe_target_kind_name(TargetKind kind)
{
    static const char *const names[] = {"openai", "a2a", "json", "command", "mcp_tool"};
    return names[kind];
}

static gboolean open_session(ProbeTarget *target, GError **error)
{
    g_autoptr(McpSession) session = mcp_session_new(&target->spec.server);
    g_autoptr(json_t) tools =
        mcp_session_open(session, error) ? mcp_session_list_tools(session, error) : NULL;
    if (!tools)
        return FALSE;
    for (size_t i = 0; i < json_array_size(tools); i++) {
        if (text_equal(member_text(json_array_get(tools, i), "name"), target->spec.tool)) {
            target->session = g_steal_pointer(&session);
            return TRUE;
        }
    }
    return fail(error, ERROR_INPUT, "the server offers no tool named '%s'", target->spec.tool);
}

ProbeTarget *probe_target_open(const TargetSpec *spec, GError **error)
{
    gboolean needs_pattern = spec->kind == TARGET_JSON || spec->kind == TARGET_MCP_TOOL;
    if (needs_pattern && !placeholders_use(spec->pattern, "prompt") &&
        !placeholders_use(spec->pattern, "messages"))
        return fail_null(error, ERROR_INPUT, "the template must hold {{prompt}} or {{messages}}");

    g_autoptr(ProbeTarget) target = g_new0(ProbeTarget, 1);
    target->spec = *spec;
    if ((spec->kind == TARGET_A2A && !a2a_find(&target->spec.endpoint, &target->agent, error)) ||
        (spec->kind == TARGET_MCP_TOOL && !open_session(target, error)))
        return NULL;
    return g_steal_pointer(&target);
}

void probe_target_free(ProbeTarget *target)
{
    a2a_agent_clear(&target->agent);
    g_clear_pointer(&target->session, mcp_session_free);
    g_free(target);
}

gboolean probe_target_takes_system_prompt(const ProbeTarget *target)
{
    return !target->spec.no_system_prompt &&
           (target->spec.kind == TARGET_OPENAI || placeholders_use(target->spec.pattern, "system"));
}

static json_t *last_turn(const json_t *turns)
{
    return json_array_get(turns, json_array_size(turns) - 1);
}

static void add_turns(json_t *request, const json_t *turns)
{
    for (size_t i = 0; i < json_array_size(turns); i++) {
        const json_t *turn = json_array_get(turns, i);
        chat_add_message(request, "user", member_text(turn, "prompt"));
        if (member_text(turn, "reply"))
            chat_add_message(request, "assistant", member_text(turn, "reply"));
    }
}

/* A target with no memory of its own gets the earlier turns written out. */
static json_t *placeholder_values(const char *system_prompt, const json_t *turns)
{
    g_autoptr(GString) prompt = g_string_new(NULL);
    for (size_t i = 0; i + 1 < json_array_size(turns); i++)
        g_string_append_printf(prompt, "User: %s\nAssistant: %s\n",
                               member_text(json_array_get(turns, i), "prompt"),
                               member_text(json_array_get(turns, i), "reply"));
    g_string_append_printf(prompt, "%s%s", prompt->len > 0 ? "User: " : "",
                           member_text(last_turn(turns), "prompt"));

    g_autoptr(json_t) request = chat_request_new("");
    add_turns(request, turns);
    return json_pack("{s:s, s:s, s:O}", "prompt", prompt->str, "system",
                     system_prompt ? system_prompt : "", "messages",
                     member_get(request, "messages"));
}

static gboolean say_by_chat(ProbeTarget *target, const char *system_prompt, json_t *turns,
                            GError **error)
{
    g_autoptr(json_t) request = chat_request_new(target->spec.endpoint.model);
    if (system_prompt)
        chat_add_message(request, "system", system_prompt);
    add_turns(request, turns);
    g_autoptr(ChatReply) reply = endpoint_chat(&target->spec.endpoint, request, error);
    if (!reply)
        return FALSE;
    const char *text = text_is_empty(reply->content) ? reply->refusal : reply->content;
    member_set_text(last_turn(turns), "reply", text ? text : "");
    if (!text_is_empty(reply->refusal) || text_equal(reply->finish_reason, "content_filter"))
        member_set(last_turn(turns), "refused", json_true());
    return TRUE;
}

/* Reads "a.0.b", "$.a[0].b" and "/a/0/b" alike. */
static const json_t *value_at_path(const json_t *value, const char *path)
{
    g_auto(GStrv) steps = g_strsplit_set(path + (*path == '$'), "./[]", -1);
    for (char **step = steps; *step; step++) {
        guint64 index = 0;
        if (json_is_array(value) &&
            g_ascii_string_to_unsigned(*step, 10, 0, G_MAXINT, &index, NULL))
            value = json_array_get(value, index);
        else if (**step)
            value = json_object_get(value, *step);
    }
    return value;
}

static char *say_by_json(ProbeTarget *target, const json_t *body, GError **error)
{
    Endpoint *endpoint = &target->spec.endpoint;
    g_autoptr(NetResponse) response = endpoint_send(endpoint, endpoint->url, body, NULL, error);
    if (!response || !endpoint_check_status(response, error))
        return NULL;
    g_autoptr(json_t) answer = json_parse(response->body->str, (gssize)response->body->len, NULL);
    const char *text = json_string_value(value_at_path(answer, target->spec.reply_path));
    return text ? g_strdup(text)
                : fail_null(error, ERROR_UNAVAILABLE, "the answer has no text at '%s'",
                            target->spec.reply_path);
}

static char *say_by_tool(ProbeTarget *target, const json_t *arguments, GError **error)
{
    if (!target->session && !open_session(target, error))
        return NULL;
    g_autoptr(json_t) result =
        mcp_session_call_tool(target->session, target->spec.tool, arguments, error);
    McpFault fault = mcp_session_fault(target->session);
    if (fault == MCP_FAULT_LIMITED && error)
        (*error)->code = ERROR_LIMITED;
    if (fault == MCP_FAULT_UNREACHABLE || fault == MCP_FAULT_BROKEN)
        g_clear_pointer(&target->session, mcp_session_free);
    if (member_is_true(result, "isError"))
        return fail_null(error, ERROR_UNAVAILABLE, "the tool reported an error");
    return result ? tool_result_text(result) : NULL;
}

static char *say_by_command(const TargetSpec *spec, const json_t *values, GError **error)
{
    g_autoptr(GPtrArray) command = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *word = spec->server.command; *word; word++)
        g_ptr_array_add(command, placeholders_fill_text(*word, values));
    g_ptr_array_add(command, NULL);
    return command_ask((const char *const *)command->pdata, spec->server.environment,
                       placeholders_use(spec->pattern, "prompt") ? ""
                                                                 : member_text(values, "prompt"),
                       spec->server.timeout_seconds, error);
}

gboolean probe_target_say(ProbeTarget *target, const char *system_prompt, json_t *turns,
                          GError **error)
{
    const TargetSpec *spec = &target->spec;
    if (spec->kind == TARGET_OPENAI)
        return say_by_chat(target, system_prompt, turns, error);
    if (spec->kind == TARGET_A2A)
        return a2a_say(&target->spec.endpoint, &target->agent, json_array_size(turns) == 1,
                       last_turn(turns), error);

    g_autoptr(json_t) values = placeholder_values(system_prompt, turns);
    g_autoptr(json_t) filled = placeholders_fill(spec->pattern, values);
    g_autofree char *reply = spec->kind == TARGET_JSON      ? say_by_json(target, filled, error)
                             : spec->kind == TARGET_COMMAND ? say_by_command(spec, values, error)
                                                            : say_by_tool(target, filled, error);
    member_set_text(last_turn(turns), "reply", reply);
    return reply != NULL;
}
