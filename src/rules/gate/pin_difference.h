/* How two pins differ, apart from their tool lists. */
#pragma once

#include "base/json.h"

/* Appends {change: "added" | "removed" | "changed", path, before, after, text} for each member that
 * differs, in order of name. `text` is a line for people. */
void pin_difference(const json_t *before, const json_t *after, json_t *changes);
