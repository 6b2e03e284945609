/* An HTTP reply that is read as it comes, for the two HTTP transports. */
#pragma once

#include "collect/mcp/transport.h"
#include "formats/mcp/sse.h"

typedef struct {
    McpCall *call;
    NetClient *net;
    GCancellable *stop;
    gboolean is_post;
    NetTransfer *transfer; /* NULL once it has ended */
    NetResponse *response; /* NULL until the headers have come */
    SseReader *events;     /* NULL unless it is an event stream */
    GString *body;         /* of any other reply */
    GError *problem;       /* a ceiling was passed */
} HttpStream;

/* POSTs `message`, or GETs when it is NULL. `headers` may be NULL. */
HttpStream *http_stream_start(const McpTarget *target, McpCall *call, const char *url,
                              const json_t *message, const GPtrArray *headers);
void http_stream_free(HttpStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpStream, http_stream_free)

/* Waits for something to happen. Fails at the call's deadline, or if the transfer has failed. */
MUST_CHECK gboolean http_stream_wait(HttpStream *stream, GError **error);

/* Sets the fault that the stream's status stands for, and returns FALSE. */
gboolean http_stream_fail_status(HttpStream *stream, GError **error);

/* POSTs a message whose reply does not come in the response. */
MUST_CHECK gboolean http_post_only(const McpTarget *target, McpCall *call, const char *url,
                                   const json_t *message, const GPtrArray *headers, GError **error);

gboolean http_status_is_success(int status);
