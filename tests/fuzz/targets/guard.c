/* The outline of a JSON-RPC line, which must agree with a whole parser however the line is cut. */
#include "target.h"

#include "formats/mcp/rpc_outline.h"

#include <string.h>

static RpcOutline *outline_in_pieces(const FuzzInput *input, size_t piece)
{
    RpcOutline *outline = rpc_outline_new();
    for (size_t at = 0; at < input->length; at += piece)
        rpc_outline_feed(outline, input->bytes + at, MIN(piece, input->length - at));
    rpc_outline_end_line(outline);
    return outline;
}

static void run(const FuzzInput *input)
{
    if (memchr(input->bytes, '\n', input->length))
        return;
    g_autoptr(RpcOutline) whole = outline_in_pieces(input, MAX(input->length, 1));
    for (size_t piece = 1; piece <= 3; piece++) {
        g_autoptr(RpcOutline) cut = outline_in_pieces(input, piece);
        g_assert_cmpint(rpc_outline_shape(cut), ==, rpc_outline_shape(whole));
        g_assert_cmpint(rpc_outline_has_offer(cut), ==, rpc_outline_has_offer(whole));
        for (int part = 0; part < OUTLINE_PART_COUNT; part++) {
            g_autoptr(json_t) one = rpc_outline_part(cut, (OutlinePart)part);
            g_autoptr(json_t) other = rpc_outline_part(whole, (OutlinePart)part);
            g_assert_true(json_same(one, other));
        }
    }
    g_autoptr(json_t) message = json_loadb(input->bytes, input->length, 0, NULL);
    if (json_is_object(message))
        g_assert_cmpint(rpc_outline_shape(whole), ==, LINE_OBJECT);
    const json_t *result = member_get(message, "result");
    if (member_get(result, "tools") || member_get(result, "instructions"))
        g_assert_true(rpc_outline_has_offer(whole));
}

const FuzzTarget guard_target = {"guard", run};
