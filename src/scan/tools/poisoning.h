/* Poisoning: text in an MCP server's lists that tries to steer the model or to hide something. */
#pragma once

#include "scan/scanner.h"

enum {
    POISONING_MAX_FINDINGS = 200,
    POISONING_MAX_SECONDS = 30
};

/* Scans a survey's instructions, and every name and string of its tools, prompts and resources.
 * A finding's file is its place, such as "tools/add/inputSchema/properties/a/description".
 * Leaves the gravest in `findings`, in order. FALSE when the scan could not finish. */
MUST_CHECK gboolean poisoning_scan(const Scanner *scanner, const json_t *survey,
                                   GPtrArray *findings);
