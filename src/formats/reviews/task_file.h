/* Files of tasks for an MCP server. resources/schemas/review-tasks.json gives their form. */
#pragma once

#include "base/json.h"

/* `is_scripted` says whether each task needs its calls, or else its prompt. The error gives the
 * JSON path. The caller unrefs. */
MUST_CHECK json_t *task_file_parse(const char *text, size_t length, gboolean is_scripted,
                                   GError **error);
