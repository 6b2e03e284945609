/* Applies the rules to files that belong together: the patterns to each, and the flows across all.
 */
#pragma once

#include "scan/engine.h"
#include "scan/scanner.h"

#define MAX_FINDINGS_IN_A_SKILL 5000

/* Adds to the gaps and the behaviour of `scan`, and appends the findings to `found`. `files` holds
 * SkillFile, and `encoding`, which may be NULL, is that of any that is not Unicode. */
void files_scan(const Engine *engine, const GPtrArray *files, const char *encoding, SkillScan *scan,
                GPtrArray *found);
