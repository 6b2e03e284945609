/* What an MCP server or a model sends: event streams, messages, tool lists and chat replies; and
 * a page of an MCP registry. */
#include "scanning.h"
#include "target.h"

#include "formats/chat.h"
#include "formats/mcp/capture.h"
#include "formats/mcp/message.h"
#include "formats/mcp/sse.h"
#include "formats/registry_page.h"
#include "rules/register/capability.h"
#include "rules/register/tool_list.h"
#include "scan/tools/poisoning.h"

static char *events_in_pieces(const FuzzInput *input, size_t piece)
{
    GString *events = g_string_new(NULL);
    g_autoptr(SseReader) reader = sse_reader_new(MCP_MAX_BYTES);
    for (size_t at = 0; at < input->length; at += piece)
        if (!sse_reader_add(reader, input->bytes + at, MIN(piece, input->length - at), NULL))
            break;
    for (SseEvent *event; (event = sse_reader_next(reader)); sse_event_free(event))
        g_string_append_printf(events, "%s:%s\n", event->type, event->data->str);
    return g_string_free(events, FALSE);
}

static void read_tools(const json_t *survey)
{
    g_autoptr(GPtrArray) findings = findings_new();
    if (poisoning_scan(shared_scanner(), survey, findings))
        check_json(findings_json(findings));

    g_autoptr(json_t) earlier = json_pack("[{s:s, s:s}]", "name", "add", "description", "Adds.");
    const json_t *tools = member_get(survey, "tools");
    g_autoptr(json_t) changes = tool_list_difference(earlier, tools);
    size_t i;
    json_t *each;
    json_array_foreach(changes, i, each)
        check_text(tool_change_describe(each));
    json_array_foreach(tools, i, each)
        check_json(tool_capabilities(each));
}

static void run(const FuzzInput *input)
{
    g_autofree char *whole = events_in_pieces(input, input->length);
    g_autofree char *dripped = events_in_pieces(input, 1);
    g_assert_cmpstr(whole, ==, dripped);

    size_t values = 0;
    g_autoptr(json_t) message = mcp_json_parse(input->bytes, input->length, &values, NULL);
    values = 0;
    g_autoptr(json_t) shared = mcp_json_parse_lists(input->bytes, input->length, &values, NULL);
    g_assert_true(message ? json_equal(message, shared) : !shared);
    if (rpc_is_request(message))
        check_json(rpc_answer(message));

    g_autoptr(RegistryPage) page = registry_page_read(input->bytes, input->length);
    check_json(page ? json_pack("[OO]", page->versions, page->rejects) : NULL);

    g_auto(InputFile) saved = input_file(input);
    g_autoptr(json_t) survey = capture_read(saved.path, NULL, NULL);
    if (survey)
        read_tools(survey);

    g_autoptr(ChatReply) reply = chat_reply_parse(member_get(message, "error") ? 429 : 200,
                                                  input->bytes, input->length, NULL);
    check_json(reply ? chat_reply_object(reply) : NULL);
}

const FuzzTarget mcp_target = {"mcp", run};
