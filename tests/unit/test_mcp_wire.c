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
    g_test_add_func("/mcp/challenges", challenges_are_read_by_their_grammar);
    return g_test_run();
}
