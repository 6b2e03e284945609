/* One request and its reply, in whichever era the session speaks. For this folder only. */
#pragma once

#include "collect/mcp/transport.h"

#define MCP_STATELESS_VERSION "2026-07-28"
#define MCP_HANDSHAKE_VERSION "2025-11-25"

struct McpSession {
    McpTarget target; /* its strings are our own */
    McpCall call;
    Transport *transport;
    gint64 deadline; /* of the whole session */
    gint64 last_id;
    gint64 refusal; /* the code of the latest JSON-RPC error */
    gboolean is_stateless;
    json_t *server; /* NULL until it is open */
    json_t *tools;  /* the latest list, whose schemas may ask for headers */
};

/* Starts a call, which has its own fault and ceilings and may make several requests. */
void session_begin_call(McpSession *session);
void session_set_deadline(McpSession *session, double seconds);

/* The result, which is an object. `params` may be NULL. The caller unrefs. */
MUST_CHECK json_t *session_request(McpSession *session, const char *method, const json_t *params,
                                   double seconds, GError **error);
MUST_CHECK gboolean session_notify(McpSession *session, const char *method, GError **error);

/* {name, version} of this program. The caller unrefs. */
json_t *session_client_info(void);
