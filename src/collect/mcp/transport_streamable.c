/* Streamable HTTP: each request is a POST, answered by one JSON value or by an event stream. */
#include "base/text.h"
#include "collect/mcp/http_stream.h"

#include <string.h>

enum {
    MAX_RESUMPTIONS = 5,
    DEFAULT_RETRY_MS = 250,
    FAREWELL_SECONDS = 2
};

typedef struct {
    Transport base;
    const McpTarget *target;
    char *session_header; /* once the server has issued an id */
    GPtrArray *headers;   /* of the latest request */
    HttpStream *stream;
    gboolean is_drained;
    int resumptions;
} Streamable;

static GPtrArray *headers_with_session(const Streamable *self, const GPtrArray *headers)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < headers->len; i++)
        g_ptr_array_add(all, g_strdup(headers->pdata[i]));
    if (self->session_header)
        g_ptr_array_add(all, g_strdup(self->session_header));
    return all;
}

static void start_stream(Streamable *self, const json_t *message, const GPtrArray *headers)
{
    g_clear_pointer(&self->stream, http_stream_free);
    self->stream =
        http_stream_start(self->target, self->base.call, self->target->url, message, headers);
    self->is_drained = FALSE;
}

static gboolean send_message(Transport *transport, const json_t *message, const GPtrArray *headers,
                             GError **error)
{
    Streamable *self = (Streamable *)transport;
    g_autoptr(GPtrArray) all = headers_with_session(self, headers);
    if (!rpc_is_request(message))
        return http_post_only(self->target, transport->call, self->target->url, message, all,
                              error);
    g_clear_pointer(&self->headers, g_ptr_array_unref);
    self->headers = g_ptr_array_ref((GPtrArray *)headers);
    self->resumptions = 0;
    start_stream(self, message, all);
    return TRUE;
}

/* A server may close a stream before it replies, and expects a GET that names the last event. */
static gboolean resume(Streamable *self, GError **error)
{
    McpCall *call = self->base.call;
    const char *last_id = sse_reader_last_id(self->stream->events);
    if (!last_id || ++self->resumptions > MAX_RESUMPTIONS)
        return call_fail(call, MCP_FAULT_BROKEN, error, "the event stream ended without a reply");
    gint64 retry_ms = sse_reader_retry_ms(self->stream->events);
    gint64 pause = (retry_ms < 0 ? DEFAULT_RETRY_MS : retry_ms) * G_TIME_SPAN_MILLISECOND;
    if (g_get_monotonic_time() + pause >= call->deadline)
        return call_fail_timeout(call, error);
    g_usleep((gulong)pause);

    g_autoptr(GPtrArray) headers = headers_with_session(self, self->headers);
    g_ptr_array_add(headers, g_strconcat("Last-Event-ID: ", last_id, NULL));
    start_stream(self, NULL, headers);
    return TRUE;
}

static gboolean deliver_events(HttpStream *stream, GError **error)
{
    for (;;) {
        g_autoptr(SseEvent) event = sse_reader_next(stream->events);
        if (!event)
            return TRUE;
        if (text_equal(event->type, "endpoint"))
            return call_fail(stream->call, MCP_FAULT_NOT_MCP, error,
                             "the answer to a POST is the start of an HTTP+SSE stream");
        if (text_equal(event->type, "message") &&
            !call_deliver(stream->call, event->data->str, event->data->len, error))
            return FALSE;
    }
}

static gboolean deliver_body(HttpStream *stream, GError **error)
{
    int status = stream->response->status;
    const char *start = stream->body->str + strspn(stream->body->str, " \t\r\n\xEF\xBB\xBF");
    if ((*start != '{' && *start != '[') || status == 429 || status >= 500)
        return http_stream_fail_status(stream, error);
    if (http_status_is_success(status))
        return call_deliver(stream->call, stream->body->str, stream->body->len, error);

    /* Whatever id an error carries, it is about this request. */
    if (!call_deliver(stream->call, stream->body->str, stream->body->len, NULL))
        return http_stream_fail_status(stream, error);
    json_object_del(g_queue_peek_tail(&stream->call->inbox), "id");
    return TRUE;
}

static gboolean receive(Transport *transport, GError **error)
{
    Streamable *self = (Streamable *)transport;
    HttpStream *stream = self->stream;
    if (self->is_drained)
        return stream->events ? resume(self, error) : http_stream_fail_status(stream, error);
    if (!http_stream_wait(stream, error))
        return FALSE;
    if (!stream->response)
        return TRUE;

    const char *session_id = net_response_header(stream->response, "mcp-session-id");
    if (!self->session_header && !text_is_empty(session_id) &&
        http_status_is_success(stream->response->status))
        self->session_header = g_strconcat("Mcp-Session-Id: ", session_id, NULL);
    self->is_drained = !stream->transfer;
    if (stream->events)
        return deliver_events(stream, error);
    return !self->is_drained || deliver_body(stream, error);
}

static void end_session(const Streamable *self)
{
    g_autoptr(GPtrArray) headers = headers_with_session(self, self->headers);
    g_ptr_array_add(headers, NULL);
    NetRequest request = {
        .policy = NET_PROBE,
        .url = self->target->url,
        .method = "DELETE",
        .headers = (const char *const *)headers->pdata,
        .secret_headers = self->target->headers,
        .timeout_seconds = MIN(FAREWELL_SECONDS, self->target->timeout_seconds),
        .is_last = TRUE,
    };
    net_response_unref(net_fetch(self->target->net, &request));
}

static void free_streamable(Transport *transport)
{
    Streamable *self = (Streamable *)transport;
    g_clear_pointer(&self->stream, http_stream_free);
    if (self->session_header)
        end_session(self);
    g_clear_pointer(&self->headers, g_ptr_array_unref);
    g_free(self->session_header);
    g_free(self);
}

Transport *transport_streamable_new(const McpTarget *target, McpCall *call)
{
    Streamable *self = g_new0(Streamable, 1);
    self->base = (Transport){"streamable-http", call, send_message, receive, free_streamable};
    self->target = target;
    return &self->base;
}
