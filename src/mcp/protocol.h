/* The server's side of MCP, in both eras and apart from any transport. It keeps no state: a request
 * that carries a version in its _meta is served the new way, and any other the old way. */
#pragma once

#include "app/app.h"

/* Any may be NULL. */
typedef struct {
    const char *version;
    const char *method;
    const char *name;
} McpHeaders;

/* The reply to a message or a batch; NULL when none is due. `headers` is NULL on stdio. `*status`
 * is for HTTP. The caller unrefs. */
json_t *mcp_answer(App *app, const char *text, size_t length, const McpHeaders *headers,
                   unsigned *status);

/* The reply to what could not be read as a message at all. The caller unrefs. */
json_t *mcp_unreadable(const char *cause);
