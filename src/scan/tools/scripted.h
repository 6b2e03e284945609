/* A skill's script may be an MCP server. What its docstrings and strings would tell a model is
 * judged as a tool list is. */
#pragma once

#include "scan/scanner.h"

/* Appends to `found`, which does not own its findings. `files` holds SkillFile. */
void scripted_tools_scan(const Scanner *scanner, const GPtrArray *files, GPtrArray *gaps,
                         GPtrArray *found);
