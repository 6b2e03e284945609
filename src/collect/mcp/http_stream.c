#include "collect/mcp/http_stream.h"

#include "base/json_write.h"
#include "base/message.h"

#include <string.h>

/* One GET may serve many calls, whose own deadlines and ceilings end it. */
#define GET_SECONDS ((double)DAY_SECONDS)
#define LEAST_SECONDS 0.001
#define TRANSFER_MAX_BYTES (128 * MCP_MAX_BYTES)
#define STOP_CHECK_SECONDS 0.5

static gboolean http_status_denies_access(int status)
{
    return status >= 401 && status <= 403;
}

gboolean http_status_is_success(int status)
{
    return status >= 200 && status < 300;
}

static gboolean has_type(const NetResponse *response, const char *type)
{
    const char *header = net_response_header(response, "content-type");
    return header && g_ascii_strncasecmp(header, type, strlen(type)) == 0;
}

static void keep_response(HttpStream *stream, NetResponse *response)
{
    if (!stream->response)
        stream->response = net_response_ref(response);
    g_clear_pointer(&stream->call->response, net_response_unref);
    stream->call->response = net_response_ref(response);
}

static gboolean on_chunk(const NetResponse *response, const char *bytes, size_t length,
                         gpointer data)
{
    HttpStream *stream = data;
    if (!stream->response) {
        keep_response(stream, (NetResponse *)response);
        if (http_status_denies_access(response->status) || has_type(response, "text/html"))
            return FALSE;
        if (http_status_is_success(response->status) && has_type(response, "text/event-stream"))
            stream->events = sse_reader_new(MCP_MAX_BYTES);
    }
    if (!call_count(stream->call, length, &stream->problem))
        return FALSE;
    if (stream->events)
        return sse_reader_add(stream->events, bytes, length, &stream->problem);
    g_string_append_len(stream->body, bytes, (gssize)length);
    return TRUE;
}

static void on_done(NetResponse *response, gpointer data)
{
    HttpStream *stream = data;
    stream->transfer = NULL;
    if (!stream->response)
        keep_response(stream, response);
}

HttpStream *http_stream_start(const McpTarget *target, McpCall *call, const char *url,
                              const json_t *message, const GPtrArray *headers)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (message)
        g_strv_builder_add_many(builder, "Content-Type: application/json",
                                "Accept: application/json, text/event-stream", NULL);
    else
        g_strv_builder_add(builder, "Accept: text/event-stream");
    for (guint i = 0; headers && i < headers->len; i++)
        g_strv_builder_add(builder, headers->pdata[i]);
    g_auto(GStrv) all_headers = g_strv_builder_end(builder);
    g_autofree char *body = message ? json_write(message, JSON_STYLE_COMPACT) : NULL;

    HttpStream *stream = g_new(HttpStream, 1);
    *stream = (HttpStream){.call = call,
                           .net = target->net,
                           .stop = target->stop,
                           .is_post = message != NULL,
                           .body = g_string_new(NULL)};
    NetRequest request = {
        .policy = NET_PROBE,
        .url = url,
        .headers = (const char *const *)all_headers,
        .secret_headers = target->headers,
        .body = body,
        .timeout_seconds = message ? MAX(call_seconds_left(call), LEAST_SECONDS) : GET_SECONDS,
        .doubts_silence = target->doubts_silence,
        .max_bytes = TRANSFER_MAX_BYTES,
        .on_chunk = on_chunk,
    };
    stream->transfer = net_start(target->net, &request, on_done, stream);
    return stream;
}

void http_stream_free(HttpStream *stream)
{
    g_clear_pointer(&stream->transfer, net_cancel);
    g_clear_pointer(&stream->response, net_response_unref);
    g_clear_pointer(&stream->events, sse_reader_free);
    g_clear_error(&stream->problem);
    g_string_free(stream->body, TRUE);
    g_free(stream);
}

gboolean http_stream_wait(HttpStream *stream, GError **error)
{
    McpCall *call = stream->call;
    if (stream->transfer) {
        /* A POST is left to time out by itself, so that the client can tell whose fault it was. */
        double seconds = stream->is_post ? STOP_CHECK_SECONDS : call_seconds_left(call);
        if (seconds <= 0 || g_cancellable_is_cancelled(stream->stop))
            return call_fail_timeout(call, error);
        net_wait(stream->net, MIN(seconds, STOP_CHECK_SECONDS));
    }
    if (stream->problem)
        return call_fail(call, MCP_FAULT_BROKEN, error, "%s", stream->problem->message);

    if (!stream->transfer && stream->response->failure == NET_TIMEOUT)
        return call_fail_timeout(call, error);

    /* An event stream that is cut off may still have carried the reply. */
    if (stream->transfer || stream->events || stream->response->failure == NET_OK)
        return TRUE;
    call->fault =
        net_failure_is_ours(stream->response->failure) ? MCP_FAULT_OURS : MCP_FAULT_UNREACHABLE;
    return fail_with(error, ERROR_UNAVAILABLE, json_incref(stream->response->reason));
}

gboolean http_stream_fail_status(HttpStream *stream, GError **error)
{
    int status = stream->response->status;
    McpCall *call = stream->call;
    if (http_status_denies_access(status))
        return call_fail(call, MCP_FAULT_GATED, error, "the server asks for %s (HTTP %d)",
                         status == 402 ? "payment" : "credentials", status);
    if (status == 429)
        return call_fail(call, MCP_FAULT_LIMITED, error, "the server limits our rate (HTTP 429)");
    if (status >= 500)
        return call_fail(call, MCP_FAULT_UNREACHABLE, error, "the server failed (HTTP %d)", status);
    return call_fail(call, MCP_FAULT_NOT_MCP, error, "the answer is HTTP %d with %s", status,
                     has_type(stream->response, "text/html") ? "an HTML page"
                                                             : "no JSON-RPC reply");
}

gboolean http_post_only(const McpTarget *target, McpCall *call, const char *url,
                        const json_t *message, const GPtrArray *headers, GError **error)
{
    g_autoptr(HttpStream) stream = http_stream_start(target, call, url, message, headers);
    do {
        if (!http_stream_wait(stream, error))
            return FALSE;
    } while (stream->transfer && !stream->events);
    return http_status_is_success(stream->response->status) ||
           http_stream_fail_status(stream, error);
}
