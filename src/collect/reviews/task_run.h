/* Runs one task against an MCP server, as a black box. */
#pragma once

#include "collect/mcp/session.h"
#include "collect/reviews/endpoint.h"

enum {
    MAX_TASK_TURNS = 12
};

typedef struct {
    const McpTarget *target;
    Endpoint *model;     /* NULL to make the scripted calls */
    McpSession *session; /* opened when needed, and again after it broke */
    json_t *tools;
    json_t *server;            /* {name, version, protocol_version, transport}, once known */
    gboolean model_uses_tools; /* until it has, its failures say nothing of the server */
} TaskRunner;

void task_runner_clear(TaskRunner *runner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TaskRunner, task_runner_clear)

/* Gives a result for behavioral_metrics_of(), with a `reason` unless it passed, and appends what
 * happened to the list `steps`. Whatever is not the server's fault gives a null `pass`. It fails
 * only when the command cannot be started. The caller unrefs. */
MUST_CHECK json_t *task_run(TaskRunner *runner, const json_t *task, json_t *steps, GError **error);
