/* What a server says of itself. A survey lists tools, prompts and resources, and calls none:
 *
 *     {source: "url" | "program" | "captured", reachability, cause, complete,
 *      server: {name, version, protocol_version, transport}, instructions,
 *      tools, prompts, resources, resource_templates, notes: [TEXT],
 *      auth: {local, answers_strangers, asks, status, oauth, plain_http}, trail, log}
 *
 * `complete` says that `tools` is the whole list, and `cause` why it is not. `reachability` is null
 * when nothing was learnt; `inconclusive` is then "offline", "limited" or "local_fault". */
#pragma once

#include "collect/mcp/session.h"

/* Whatever the server does, there is a survey. The only error is a program that cannot be
 * started. The caller unrefs. */
MUST_CHECK json_t *mcp_survey(const McpTarget *target, GError **error);
