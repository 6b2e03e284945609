/* JSON from an MCP server, and the JSON-RPC messages in it. */
#pragma once

#include "base/json.h"

/* Ceilings on one reply, or on all the pages of a list together. */
#define MCP_MAX_BYTES ((size_t)8 << 20)
enum {
    MCP_MAX_VALUES = 300000,
    MCP_MAX_DEPTH = 100
};

enum {
    RPC_METHOD_NOT_FOUND = -32601,
};

/* As json_parse, but it measures first, since a few megabytes of "{}," take a gigabyte once
 * parsed. `*values` is the count so far, and grows. Integers beyond 64 bits, which real schemas
 * have, become reals, and an escaped NUL becomes its symbol, U+2400. Invalid UTF-8 or passing a
 * ceiling is ERROR_UNAVAILABLE, and bad JSON is ERROR_INPUT. The caller unrefs. */
MUST_CHECK json_t *mcp_json_parse(const char *text, size_t length, size_t *values, GError **error);
/* The same in less memory, for lists whose items will not be changed; see base/json_sharing.h. */
MUST_CHECK json_t *mcp_json_parse_lists(const char *text, size_t length, size_t *values,
                                        GError **error);

/* A request, or a notification when `id` is 0. `params` may be NULL. The caller unrefs. */
json_t *rpc_request(gint64 id, const char *method, const json_t *params);

gboolean rpc_is_request(const json_t *message);
gboolean rpc_is_reply(const json_t *message);

/* An error with no id answers whatever was asked last. */
gboolean rpc_is_reply_to(const json_t *message, gint64 id);

/* What a client with no capabilities says to a server's request. The caller unrefs. */
json_t *rpc_answer(const json_t *request);
