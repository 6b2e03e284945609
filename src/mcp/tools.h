/* The server's tools. resources/mcp/tools.json describes them, and its schemas are enforced. */
#pragma once

#include "app/app.h"

/* The caller unrefs. */
json_t *mcp_tools_list(void);

/* A tools/call result, in which a failure is `isError`; NULL when there is no such tool.
 * `arguments` may be NULL. The caller unrefs. */
json_t *mcp_tools_call(App *app, const char *name, const json_t *arguments);
