/* MCP's stdio transport: a message on each line. */
#pragma once

#include "app/app.h"

#include <stdio.h>

/* Returns at the end of the input. */
MUST_CHECK gboolean mcp_serve_lines(App *app, FILE *input, FILE *output, GError **error);
