/* A conversation with one MCP server, of either era, over Streamable HTTP, HTTP+SSE or stdio.
 * Calls block. A session belongs to one thread, the same as its NetClient. */
#pragma once

#include "net/client.h"

#include <gio/gio.h>

/* Ceilings on one list, beside those of formats/mcp/message.h, which hold for each call here. */
enum {
    MCP_MAX_PAGES = 500,
    MCP_MAX_ITEMS = 10000
};

/* Why a call failed. */
typedef enum {
    MCP_FAULT_NONE,
    MCP_FAULT_OURS,        /* offline, or out of resources: nothing was learnt of the server */
    MCP_FAULT_LIMITED,     /* 429: nothing was learnt either */
    MCP_FAULT_UNREACHABLE, /* no connection, no answer in time, a 5xx, or the program ended */
    MCP_FAULT_GATED,       /* it wants credentials or payment */
    MCP_FAULT_NOT_MCP,     /* it answers, but not in this protocol */
    MCP_FAULT_BROKEN,      /* its reply is malformed or passes a ceiling */
    MCP_FAULT_REFUSED,     /* a well-formed JSON-RPC error */
} McpFault;

/* Either `url` with `net`, or `command`. The strings are copied. */
typedef struct {
    const char *url;
    NetClient *net;
    const char *const *headers; /* NULL-ended "Name: value", sent only to the URL's origin */
    gboolean doubts_silence;    /* as in NetRequest */

    /* Starts a program, so it must come from an operator's explicit command and nowhere else. It
     * gets PATH, a locale, an empty home folder and `environment`, and nothing more of ours. */
    const char *const *command;     /* NULL-ended */
    const char *const *environment; /* NULL-ended "NAME=value" */

    double timeout_seconds; /* for each request */
    double total_seconds;   /* for the whole session; 0 for no limit */
    GCancellable *stop;     /* optional: ends a wait for HTTP early, as if it had timed out */
} McpTarget;

typedef struct McpSession McpSession;

/* Makes no contact yet. */
McpSession *mcp_session_new(const McpTarget *target);

/* Ends the session at the server, or stops the program and its children. */
void mcp_session_free(McpSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(McpSession, mcp_session_free)

/* Finds the transport and the era, and shakes hands if the era has that. A program that cannot be
 * started is ERROR_INPUT. Every other error, here and below, is ERROR_UNAVAILABLE. */
MUST_CHECK gboolean mcp_session_open(McpSession *session, GError **error);

/* Of the latest call. */
McpFault mcp_session_fault(const McpSession *session);

/* Borrowed, once open: {name, version, protocol_version, transport, capabilities, instructions}. */
const json_t *mcp_session_server(const McpSession *session);

/* Appends every page of a list to `items`, which keeps what had come if a later page fails.
 * `member` holds the items in a result: "tools" for "tools/list". */
MUST_CHECK gboolean mcp_session_list(McpSession *session, const char *method, const char *member,
                                     json_t *items, GError **error);

/* The whole tool list. The caller unrefs. */
MUST_CHECK json_t *mcp_session_list_tools(McpSession *session, GError **error);

/* The result {content, structuredContent, isError}; a tool's own failure is a result. A JSON-RPC
 * error gives NULL and MCP_FAULT_REFUSED. `arguments` may be NULL. The caller unrefs. */
MUST_CHECK json_t *mcp_session_call_tool(McpSession *session, const char *name,
                                         const json_t *arguments, GError **error);

/* The latest HTTP response, or NULL. Borrowed until the next call. */
const NetResponse *mcp_session_response(const McpSession *session);

/* The end of what a program wrote on standard error, or NULL. Borrowed until the next call. */
const char *mcp_session_log(const McpSession *session);
