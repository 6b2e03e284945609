#include "formats/chat.h"
#include "support/expect.h"

#include <string.h>

static ChatReply *parse(long status, const char *quoted, GError **error)
{
    g_autofree char *body = g_strdelimit(g_strdup(quoted), "'", '"');
    return chat_reply_parse(status, body, strlen(body), error);
}

static void the_path_is_added_once_and_before_the_query(void)
{
    const char *const cases[][2] = {
        {"http://m.example/v1/", "http://m.example/v1/chat/completions"},
        {"http://m.example/v1/chat/completions", "http://m.example/v1/chat/completions"},
        {"http://m.example/d?version=1", "http://m.example/d/chat/completions?version=1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *url = chat_url(cases[i][0]);
        g_assert_cmpstr(url, ==, cases[i][1]);
    }
}

static void a_tool_call_and_its_result_carry_the_conversation_on(void)
{
    g_autoptr(ChatReply) reply =
        parse(200,
              "{'choices': [{'message': {'content': null, 'tool_calls': [{'id': 'a', 'function': "
              "{'name': 'read', 'arguments': '{\\'n\\': 1}'}}]}}], 'usage': {'prompt_tokens': 9}}",
              NULL);
    g_assert_cmpint(reply->prompt_tokens, ==, 9);
    g_assert_cmpint(reply->completion_tokens, ==, CHAT_TOKENS_UNKNOWN);

    g_autoptr(json_t) request = chat_request_new("m");
    chat_add_reply(request, reply);
    chat_add_tool_result(request, reply->tool_calls->pdata[0], "one");
    expect_json(request,
                "{'model': 'm', 'messages': [{'role': 'assistant', 'content': null, 'tool_calls': "
                "[{'id': 'a', 'type': 'function', 'function': {'name': 'read', 'arguments': "
                "'{\\'n\\':1}'}}]}, {'role': 'tool', 'content': 'one', 'tool_call_id': 'a'}]}");
}

static void broken_arguments_are_null(void)
{
    g_autoptr(ChatReply) reply = parse(
        200, "{'choices': [{'message': {'tool_calls': [{'function': {'arguments': '{x'}}]}}]}",
        NULL);
    const ChatToolCall *call = reply->tool_calls->pdata[0];
    g_assert_null(call->arguments);
    g_assert_cmpstr(call->id, ==, "call_0");
}

static void failures_say_whether_to_retry(void)
{
    const struct {
        long status;
        const char *body;
        ErrorCode code;
        const char *part;
    } cases[] = {
        {429, "{'error': {'type': 'rate_limit'}}", ERROR_LIMITED, "429 (rate_limit)"},
        {429, "{'error': {'type': 'insufficient_quota'}}", ERROR_FORBIDDEN, "insufficient_quota"},
        {401, "{'error': {'code': 'key sk-123 is bad'}}", ERROR_FORBIDDEN, "(no chat completion)"},
        {400, "{'error': {'code': 'too_long'}}", ERROR_INPUT, "too_long"},
        {200, "<html>", ERROR_UNAVAILABLE, "no chat completion"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(parse(cases[i].status, cases[i].body, &error));
        expect_error(&error, cases[i].code, cases[i].part);
    }
}

static void an_object_is_found_inside_prose(void)
{
    char content[] = "<think>{\"a\": 0}</think>Use {this}:\n```json\n{\"a\": 1}\n```";
    g_autoptr(json_t) object = chat_reply_object(&(ChatReply){.content = content});
    expect_json(object, "{'a': 1}");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/chat/url", the_path_is_added_once_and_before_the_query);
    g_test_add_func("/chat/tool-calls", a_tool_call_and_its_result_carry_the_conversation_on);
    g_test_add_func("/chat/broken-arguments", broken_arguments_are_null);
    g_test_add_func("/chat/failures", failures_say_whether_to_retry);
    g_test_add_func("/chat/object-inside-prose", an_object_is_found_inside_prose);
    return g_test_run();
}
