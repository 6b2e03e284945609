/* Inspecting an MCP server: its survey, scanned and summed up. Needs no store. */
#pragma once

#include "app/scan/opinion.h"
#include "collect/mcp/session.h"
#include "sandbox/sandbox.h"
#include "scan/scanner.h"

#define INSPECTION_JOB "inspection"

/* A whole inspection may last this many times the limit for one request. */
enum {
    INSPECTION_TIMEOUTS = 3
};

/* A target with the limits that the settings give, and nothing else set. */
McpTarget inspection_target(const Settings *settings);

/* The members of TOPIC_INSPECTION, and the text that they sum up:
 *     details: {tools, instructions, poisoning: [FINDING], capabilities: [{tool, capability,
 *               evidence}]}
 * The caller unrefs. */
json_t *inspection_of_survey(const Scanner *scanner, const json_t *survey);

/* The same, with the findings of a second opinion, which may be NULL. */
json_t *inspection_with_opinion(Opinion *opinion, const Scanner *scanner, const json_t *survey);

/* The same for a process that can read the signing key. Fails only if no child can start. */
MUST_CHECK json_t *inspection_in_sandbox(Sandbox *sandbox, const Scanner *scanner,
                                         const json_t *survey, GError **error);

/* For a package, whose code counts towards its tier too. `findings` holds Finding, gravest first.
 */
void inspection_add_code_findings(json_t *inspection, const GPtrArray *findings);

/* As tool_list_difference, of two `details` or surveys, with the instructions as a tool named
 * "(server)". The caller unrefs. */
json_t *inspection_difference(const json_t *before, const json_t *after);
