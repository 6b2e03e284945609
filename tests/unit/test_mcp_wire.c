#include "base/json_write.h"
#include "collect/mcp/oauth.h"
#include "formats/mcp/message.h"
#include "formats/mcp/sse.h"
#include "support/expect.h"

#include <string.h>

static void events_are_the_same_however_the_bytes_are_split(void)
{
    const char *stream =
        "\xEF\xBB\xBF"
        "event: endpoint\r\ndata: /a\r\n\r\n: comment\n\nid: 4\nretry: 9\ndata:\n\n"
        "data:one\rdata:  two\r\rid: 5\ndata: unfinished\n";
    for (size_t step = 1; step <= strlen(stream); step++) {
        g_autoptr(SseReader) reader = sse_reader_new(100);
        for (size_t at = 0; at < strlen(stream); at += step)
            g_assert_true(
                sse_reader_add(reader, stream + at, MIN(step, strlen(stream + at)), NULL));
        g_autoptr(SseEvent) first = sse_reader_next(reader);
        g_autoptr(SseEvent) second = sse_reader_next(reader);
        g_assert_cmpstr(first->type, ==, "endpoint");
        g_assert_cmpstr(first->data->str, ==, "/a");
        g_assert_cmpstr(second->type, ==, "message");
        g_assert_cmpstr(second->data->str, ==, "one\n two");
        g_assert_null(sse_reader_next(reader));
        g_assert_cmpstr(sse_reader_last_id(reader), ==, "4");
        g_assert_cmpint(sse_reader_retry_ms(reader), ==, 9);
    }
}

static void an_event_of_many_lines_has_a_ceiling(void)
{
    g_autoptr(SseReader) reader = sse_reader_new(16);
    g_autoptr(GError) error = NULL;
    const char *lines = "data: 12345\ndata: 12345\ndata: 12345\n";
    g_assert_false(sse_reader_add(reader, lines, strlen(lines), &error));
    expect_error(&error, ERROR_INPUT, "larger than 16");
}

static void text_inside_strings_is_not_measured(void)
{
    const char *text = "[\"[[,\\\"{\", \"\\\\u0000\", \"\\u0000\"]";
    size_t values = 0;
    g_autoptr(json_t) value = mcp_json_parse(text, strlen(text), &values, NULL);
    g_assert_cmpuint(values, ==, 4);
    g_assert_cmpstr(json_string_value(json_array_get(value, 1)), ==, "\\u0000");
    g_assert_cmpstr(json_string_value(json_array_get(value, 2)), ==, "␀");
}

static void expect_same_reading(const char *text, size_t length)
{
    size_t values = 0;
    g_autoptr(GError) plain_fault = NULL, fault = NULL;
    g_autoptr(json_t) plain = mcp_json_parse(text, length, &values, &plain_fault);
    g_autoptr(json_t) shared = mcp_json_parse_lists(text, length, &values, &fault);
    g_autofree char *expected = plain ? json_write(plain, JSON_STYLE_COMPACT) : NULL;
    g_autofree char *found = shared ? json_write(shared, JSON_STYLE_COMPACT) : NULL;
    g_assert_cmpstr(found, ==, expected);
    g_assert_cmpstr(fault ? fault->message : "", ==, plain_fault ? plain_fault->message : "");
}

static void sharing_values_changes_nothing_that_is_read(void)
{
    const char *text = "{\"id\":1, \"ie\" : true,\"result\":{\"tools\":[ {\"a\":{\"x\":1,\"y\":[]},"
                       "\"b\":{\"y\":[],\"x\":1}},{\"a\":{\"x\":1,\"y\":[]},\"b\":[1.0,1,\"1\"]}"
                       ",-2e3,null,\"é\"],\"n\":{},\"m\":922337203685477580 }}\n";
    size_t values = 0, length = strlen(text);
    g_autoptr(json_t) reply = mcp_json_parse_lists(text, length, &values, NULL);
    const json_t *tools = member_get(member_get(reply, "result"), "tools");
    g_assert_nonnull(member_get(json_array_get(tools, 0), "a"));
    g_assert_true(member_get(json_array_get(tools, 0), "a") ==
                  member_get(json_array_get(tools, 1), "a"));
    for (size_t at = 0; at < length; at++) {
        expect_same_reading(text, at);
        for (const char *byte = "{}[],:\" 9de\f"; *byte; byte++) {
            g_autofree char *spoilt = g_strdup(text);
            spoilt[at] = *byte;
            expect_same_reading(spoilt, length);
        }
    }
}

static void expect_parameter(const char *challenge, const char *expected)
{
    g_autofree char *value = challenge_parameter(challenge, "scope");
    g_assert_cmpstr(value, ==, expected);
}

static void challenges_are_read_by_their_grammar(void)
{
    expect_parameter("Basic realm=x, Bearer Scope = \"a \\\"b\\\"\"", "a \"b\"");
    expect_parameter("Bearer realm=\"scope=no\", scope=yes", "yes");
    expect_parameter("Bearer old_scope=no", NULL);
    expect_parameter("Negotiate abc==, =, scope=\"cut\\", "cut\\");
    expect_parameter(NULL, NULL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/mcp/events-in-pieces", events_are_the_same_however_the_bytes_are_split);
    g_test_add_func("/mcp/event-ceiling", an_event_of_many_lines_has_a_ceiling);
    g_test_add_func("/mcp/measuring", text_inside_strings_is_not_measured);
    g_test_add_func("/mcp/sharing", sharing_values_changes_nothing_that_is_read);
    g_test_add_func("/mcp/challenges", challenges_are_read_by_their_grammar);
    return g_test_run();
}
