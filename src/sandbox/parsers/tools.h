/* The reading of an MCP server's lists: their poisoning, and what their tools can do. */
#pragma once

#include "sandbox/sandbox.h"

typedef struct {
    gboolean is_complete;
    GPtrArray *findings;  /* of Finding, gravest first */
    json_t *capabilities; /* [{tool, capability, evidence}] */
} ToolScan;

void tool_scan_free(ToolScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ToolScan, tool_scan_free)

/* In this process, which must then hold no key. The caller frees. */
ToolScan *tool_scan_of_survey(const Scanner *scanner, const json_t *survey);

/* The same in a sandbox. A child that fails leaves an incomplete scan, so that a server cannot keep
 * an earlier rating by breaking it. The only error is SANDBOX_CANNOT_START. The caller frees. */
MUST_CHECK ToolScan *sandbox_scan_tools(Sandbox *sandbox, const Scanner *scanner,
                                        const json_t *survey, GError **error);

MUST_CHECK ToolScan *tool_scan_of_reply(GVariant *reply, GError **error);
