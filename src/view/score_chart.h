/* The drawing of a score's history. */
#pragma once

#include "base/json.h"

/* From score_series(): {trust, ceiling, health, dots}, the data of SVG paths in a box 1000 wide and
 * 100 high, with the `first` and `last` of the `points`, which are one a day, newest first. NULL
 * for fewer than two days. The caller unrefs. */
json_t *score_chart(const json_t *changes);
