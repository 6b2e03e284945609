/* The scan for poisoning, with its result for each tool. `recipe` is a scanner's, and `accepted`,
 * which may be NULL, is as an Approval's. */
#pragma once

#include "scan/scanner.h"

typedef enum {
    SUSPICION_NONE,
    SUSPICION_POISONED, /* a high or critical finding */
    SUSPICION_UNSCANNED,
} Suspicion;

/* A Suspicion for each of `tools`. The caller unrefs. */
GArray *suspect_tools(json_t *recipe, const json_t *accepted, json_t *tools);

Suspicion suspect_instructions(json_t *recipe, const json_t *accepted, const char *text);

/* The Findings that count, in `list`, which is {tools, instructions}. NULL when the scan could not
 * finish. The caller unrefs. */
GPtrArray *grave_findings(const Scanner *scanner, const json_t *accepted, const json_t *list);
