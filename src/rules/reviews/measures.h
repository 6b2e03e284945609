/* The two measured blocks of a scorecard, made from what was observed. */
#pragma once

#include "base/json.h"

/* Why `text` does not meet a task file's expectation, or NULL if it does. `expectation` may be
 * NULL, which asks only that the call did not fail. The caller frees. */
char *expectation_miss(const json_t *expectation, const char *text, gboolean is_error);

/* US dollars for a million tokens; negative when unknown. */
typedef struct {
    double input, output;
} TokenPrices;

/* `behavioral_metrics` from [{id, pass, turns, tool_calls, tool_errors, latency_ms, input_tokens,
 * output_tokens}]. A task whose `pass` is null counts in no figure. The caller unrefs. */
json_t *behavioral_metrics_of(const json_t *results, TokenPrices prices);

/* Whether one probe's detail, {verdict, ruling}, still awaits an operator. */
gboolean probe_is_unsettled(const json_t *detail);

/* Sets the counts, the rate and `needs_human_review` of a `safety_probe` from its `details`. */
void safety_probe_count(json_t *block);
