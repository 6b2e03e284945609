/* Scorecards and their parts, for people at a terminal. Each accepts NULL, and then prints nothing.
 */
#pragma once

#include "base/json.h"

void print_scorecard(const json_t *scorecard);
void print_evidence(const json_t *evidence);
void print_metrics(const json_t *metrics);
void print_probe(const json_t *probe);
