#include "collect/mcp/transport.h"

gboolean call_fail(McpCall *call, McpFault fault, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(ASSAY_ERROR, ERROR_UNAVAILABLE, format, arguments));
    va_end(arguments);
    call->fault = fault;
    return FALSE;
}

gboolean call_fail_timeout(McpCall *call, GError **error)
{
    call->timed_out = TRUE;
    return call_fail(call, MCP_FAULT_UNREACHABLE, error, "timed out waiting for a reply");
}

static gboolean call_fail_too_large(McpCall *call, GError **error)
{
    return call_fail(call, MCP_FAULT_BROKEN, error, "the reply is too large: more than %zu MiB",
                     MCP_MAX_BYTES >> 20);
}

double call_seconds_left(const McpCall *call)
{
    return (double)(call->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC;
}

gboolean call_count(McpCall *call, size_t length, GError **error)
{
    call->bytes += length;
    return call->bytes <= MCP_MAX_BYTES || call_fail_too_large(call, error);
}

gboolean call_deliver(McpCall *call, const char *text, size_t length, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) value = mcp_json_parse_lists(text, length, &call->values, &cause);
    if (!value)
        return call_fail(call, MCP_FAULT_BROKEN, error, "%s", cause->message);
    if (!json_is_array(value))
        g_queue_push_tail(&call->inbox, json_incref(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        g_queue_push_tail(&call->inbox, json_incref(json_array_get(value, i)));
    return TRUE;
}
