/* What carries a session's messages. For this folder only. */
#pragma once

#include "collect/mcp/session.h"
#include "formats/mcp/message.h"

/* The state of the call in hand, which a session shares with its transport. */
typedef struct {
    gint64 deadline;      /* of the present request, on the monotonic clock */
    size_t bytes, values; /* received so far */
    GQueue inbox;         /* of json_t: messages not yet handled */
    McpFault fault;
    gboolean timed_out;
    NetResponse *response; /* the latest */
    GString *log;
} McpCall;

typedef struct Transport Transport;

struct Transport {
    const char *name;
    McpCall *call;

    /* `headers` are the protocol's, and mean something over HTTP only. It may keep a reference. */
    gboolean (*send)(Transport *transport, const json_t *message, const GPtrArray *headers,
                     GError **error);

    /* Waits for more input, and puts the messages in it, if any, in the call's inbox. */
    gboolean (*receive)(Transport *transport, GError **error);
    void (*free)(Transport *transport);
};

/* `target` and `call` must outlive the transport. */
Transport *transport_streamable_new(const McpTarget *target, McpCall *call);
MUST_CHECK Transport *transport_sse_open(const McpTarget *target, McpCall *call, GError **error);
MUST_CHECK Transport *transport_stdio_start(const McpTarget *target, McpCall *call, GError **error);

/* Each sets the fault and the error, and returns FALSE. */
gboolean call_fail(McpCall *call, McpFault fault, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
gboolean call_fail_timeout(McpCall *call, GError **error);

double call_seconds_left(const McpCall *call);

/* Counts bytes against the ceiling. */
MUST_CHECK gboolean call_count(McpCall *call, size_t length, GError **error);

/* Parses a message, or a batch of them, into the inbox. */
MUST_CHECK gboolean call_deliver(McpCall *call, const char *text, size_t length, GError **error);
