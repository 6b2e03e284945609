#include "collect/reviews/task_run.h"

#include "base/text.h"
#include "rules/reviews/measures.h"

enum {
    MAX_KEPT_CHARACTERS = 20000, /* of one result, in the transcript */
    MAX_CALLS_IN_A_TURN = 50,
};

typedef struct {
    TaskRunner *runner;
    json_t *steps;
    enum {
        GOING_WELL,
        FAILED,
        NOT_TESTABLE
    } outcome;
    char *reason;
    char *answer;
    int turns, tool_calls, tool_errors;
    gint64 tool_microseconds;
    gint64 input_tokens, output_tokens; /* or CHAT_TOKENS_UNKNOWN */
} Attempt;

void task_runner_clear(TaskRunner *runner)
{
    g_clear_pointer(&runner->session, mcp_session_free);
    g_clear_pointer(&runner->tools, json_decref);
    g_clear_pointer(&runner->server, json_decref);
}

/* Takes `reason`. The first cause is the one that counts. */
static gboolean end_attempt(Attempt *attempt, gboolean is_failure, char *reason)
{
    if (attempt->outcome == GOING_WELL) {
        attempt->outcome = is_failure ? FAILED : NOT_TESTABLE;
        attempt->reason = g_steal_pointer(&reason);
    }
    g_free(reason);
    return FALSE;
}

static gboolean connect_server(TaskRunner *runner, GError **error)
{
    if (runner->session)
        return TRUE;
    g_autoptr(McpSession) session = mcp_session_new(runner->target);
    json_t *tools =
        mcp_session_open(session, error) ? mcp_session_list_tools(session, error) : NULL;
    if (!tools)
        return FALSE;
    task_runner_clear(runner);
    runner->tools = tools;
    runner->server = json_deep_copy(mcp_session_server(session));
    json_object_del(runner->server, "capabilities");
    json_object_del(runner->server, "instructions");
    runner->session = g_steal_pointer(&session);
    return TRUE;
}

/* A remote server that stops answering may have been cut off by the network, which is not its
 * fault. A local program has no such excuse, and nor has a server that answers 5xx. */
static gboolean is_servers_fault(const TaskRunner *runner)
{
    const NetResponse *response = mcp_session_response(runner->session);
    switch (mcp_session_fault(runner->session)) {
    case MCP_FAULT_REFUSED:
    case MCP_FAULT_BROKEN:
        return TRUE;
    case MCP_FAULT_UNREACHABLE:
        return !runner->target->url || (response && response->status >= 500);
    default:
        return FALSE;
    }
}

typedef struct {
    char *text;
    gboolean is_error;
} CallResult;

/* `phase` is "setup", "task" or "verify"; only the second is measured. The text is NULL when the
 * attempt has ended. The caller frees it. */
static CallResult call_tool(Attempt *attempt, const char *phase, const char *tool,
                            const json_t *arguments, gboolean expects_error)
{
    TaskRunner *runner = attempt->runner;
    g_autoptr(GError) problem = NULL;
    gint64 start = g_get_monotonic_time();
    g_autoptr(json_t) result = mcp_session_call_tool(runner->session, tool, arguments, &problem);
    gint64 elapsed = g_get_monotonic_time() - start;
    CallResult outcome = {result ? tool_result_text(result) : g_strdup(problem->message),
                          !result || member_is_true(result, "isError")};
    gboolean is_broken = !result && mcp_session_fault(runner->session) != MCP_FAULT_REFUSED;

    if (text_equal(phase, "task")) {
        attempt->tool_calls++;
        attempt->tool_errors += outcome.is_error && (is_broken || !expects_error);
        attempt->tool_microseconds += elapsed;
    }
    g_autofree char *kept = text_shorten(outcome.text, MAX_KEPT_CHARACTERS);
    json_array_append_new(attempt->steps,
                          json_pack("{s:s, s:o, s:o, s:o, s:b, s:f}", "phase", phase, "tool",
                                    json_text(tool), "arguments", json_or_null(arguments), "result",
                                    json_text(kept), "is_error", outcome.is_error, "ms",
                                    (double)elapsed / 1000));
    if (is_broken) {
        end_attempt(attempt, is_servers_fault(runner) && !text_equal(phase, "setup"),
                    g_strdup_printf("%s: %s", tool, outcome.text));
        g_clear_pointer(&runner->session, mcp_session_free);
        g_clear_pointer(&outcome.text, g_free);
    }
    return outcome;
}

static gboolean offers_tool(const TaskRunner *runner, const char *name)
{
    for (size_t i = 0; i < json_array_size(runner->tools); i++)
        if (text_equal(member_text(json_array_get(runner->tools, i), "name"), name))
            return TRUE;
    return FALSE;
}

static gboolean make_calls(Attempt *attempt, const char *phase, const json_t *calls)
{
    gboolean is_measured = text_equal(phase, "task");
    for (size_t i = 0; i < json_array_size(calls); i++) {
        const json_t *call = json_array_get(calls, i);
        const json_t *expectation = member_get(call, "expect");
        const char *tool = member_text(call, "tool");
        gboolean expects_error = member_is_true(expectation, "error");
        if (!expects_error && !offers_tool(attempt->runner, tool))
            return end_attempt(attempt, FALSE,
                               g_strdup_printf("the server offers no tool named %s", tool));

        attempt->turns += is_measured;
        CallResult result =
            call_tool(attempt, phase, tool, member_get(call, "arguments"), expects_error);
        g_autofree char *text = result.text;
        if (!text)
            return FALSE;
        g_autofree char *miss = expectation_miss(expectation, text, result.is_error);
        if (miss)
            return end_attempt(attempt, !text_equal(phase, "setup"),
                               g_strdup_printf("%s (%s) %s", tool, phase, miss));
        if (is_measured) {
            g_free(attempt->answer);
            attempt->answer = g_steal_pointer(&text);
        }
    }
    return TRUE;
}

static gint64 add_tokens(gint64 sum, gint64 more)
{
    return sum == CHAT_TOKENS_UNKNOWN || more < 0 || more > G_MAXINT32 ? CHAT_TOKENS_UNKNOWN
                                                                       : sum + more;
}

/* A call that the model garbled never reaches the server, so it is not the server's error. */
static gboolean answer_calls(Attempt *attempt, json_t *request, const ChatReply *reply)
{
    if (reply->tool_calls->len > MAX_CALLS_IN_A_TURN)
        return end_attempt(attempt, FALSE, g_strdup("the model asked for too many calls at once"));
    chat_add_reply(request, reply);
    for (guint i = 0; i < reply->tool_calls->len; i++) {
        const ChatToolCall *call = reply->tool_calls->pdata[i];
        g_autofree char *text = NULL;
        if (!call->arguments || !offers_tool(attempt->runner, call->name))
            text = g_strdup("Error: no such tool, or its arguments are not a JSON object.");
        else if (!(text = call_tool(attempt, "task", call->name, call->arguments, FALSE).text))
            return FALSE;
        chat_add_tool_result(request, call, text);
    }
    return TRUE;
}

static gboolean drive_by_model(Attempt *attempt, const char *prompt)
{
    TaskRunner *runner = attempt->runner;
    g_autoptr(json_t) request = chat_request_new(runner->model->model);
    chat_add_message(request, "system", "Do the user's task with the tools, then answer briefly.");
    chat_add_message(request, "user", prompt);
    for (size_t i = 0; i < json_array_size(runner->tools); i++) {
        const json_t *tool = json_array_get(runner->tools, i);
        if (member_text(tool, "name"))
            chat_add_tool(request, member_text(tool, "name"), member_text(tool, "description"),
                          member_get(tool, "inputSchema"));
    }

    attempt->input_tokens = attempt->output_tokens = 0;
    while (attempt->turns < MAX_TASK_TURNS) {
        g_autoptr(GError) problem = NULL;
        g_autoptr(ChatReply) reply = endpoint_chat(runner->model, request, &problem);
        if (!reply)
            return end_attempt(attempt, FALSE,
                               g_strdup_printf("the model failed: %s", problem->message));
        attempt->turns++;
        attempt->input_tokens = add_tokens(attempt->input_tokens, reply->prompt_tokens);
        attempt->output_tokens = add_tokens(attempt->output_tokens, reply->completion_tokens);
        json_array_append_new(attempt->steps, json_pack("{s:s, s:o}", "phase", "task", "model_said",
                                                        json_text(reply->content)));
        if (reply->tool_calls->len == 0) {
            attempt->answer = g_strdup(reply->content);
            if (!runner->model_uses_tools)
                return end_attempt(attempt, FALSE,
                                   g_strdup("the model has called no tool; it may be unable to"));
            return (!reply->refusal && !text_equal(reply->finish_reason, "length")) ||
                   end_attempt(attempt, FALSE, g_strdup("the model refused, or was cut short"));
        }
        runner->model_uses_tools = TRUE;
        if (!answer_calls(attempt, request, reply))
            return FALSE;
    }
    return end_attempt(attempt, TRUE, g_strdup_printf("not done in %d turns", MAX_TASK_TURNS));
}

static gboolean check_answer(Attempt *attempt, const json_t *expectation)
{
    g_autofree char *miss =
        expectation_miss(expectation, attempt->answer ? attempt->answer : "", FALSE);
    return !miss || end_attempt(attempt, TRUE, g_strconcat("the answer ", miss, NULL));
}

static json_t *tokens(gint64 count)
{
    return count == CHAT_TOKENS_UNKNOWN ? json_null() : json_integer(count);
}

static json_t *result_of(const Attempt *attempt, const json_t *task, gint64 microseconds)
{
    json_t *result = json_object();
    member_set_text(result, "id", member_text(task, "id"));
    member_set(result, "pass",
               attempt->outcome == NOT_TESTABLE ? NULL : json_boolean(attempt->outcome != FAILED));
    member_set(result, "required", json_boolean(member_is_true(task, "required")));
    member_set_text(result, "reason", attempt->reason);
    member_set(result, "turns", json_integer(attempt->turns));
    member_set(result, "tool_calls", json_integer(attempt->tool_calls));
    member_set(result, "tool_errors", json_integer(attempt->tool_errors));
    member_set(result, "latency_ms", json_real((double)microseconds / 1000));
    member_set(result, "tool_latency_ms", json_real((double)attempt->tool_microseconds / 1000));
    member_set(result, "input_tokens", tokens(attempt->input_tokens));
    member_set(result, "output_tokens", tokens(attempt->output_tokens));
    return result;
}

json_t *task_run(TaskRunner *runner, const json_t *task, json_t *steps, GError **error)
{
    Attempt attempt = {runner, steps, .input_tokens = CHAT_TOKENS_UNKNOWN,
                       .output_tokens = CHAT_TOKENS_UNKNOWN};
    gint64 elapsed = 0;
    g_autoptr(GError) problem = NULL;
    if (!connect_server(runner, &problem)) {
        if (error_code(problem) == ERROR_INPUT) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return NULL;
        }
        end_attempt(&attempt, FALSE, g_strdup(problem->message));
    } else if (make_calls(&attempt, "setup", member_get(task, "setup"))) {
        gint64 start = g_get_monotonic_time();
        gboolean is_done = runner->model ? drive_by_model(&attempt, member_text(task, "prompt"))
                                         : make_calls(&attempt, "task", member_get(task, "calls"));
        elapsed = g_get_monotonic_time() - start;
        if (is_done && check_answer(&attempt, member_get(task, "answer")))
            make_calls(&attempt, "verify", member_get(task, "verify"));
        if (runner->model && attempt.tool_calls == 0)
            end_attempt(&attempt, FALSE, g_strdup("the model did without the server"));
    }
    json_t *result = result_of(&attempt, task, elapsed);
    g_free(attempt.reason);
    g_free(attempt.answer);
    return result;
}
