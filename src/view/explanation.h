/* Where each point of the trust and health scores came from, and what would add more. */
#pragma once

#include "rules/trust.h"

/* {dimensions: [{name, points, ceiling, maximum, inputs: [INPUT]}], health_inputs: [INPUT],
 *  evidence_types: [{label, is_present}], evidence: [INPUT], improvements: [{signal, gain,
 * advice}]}
 *
 * INPUT is {signal, label, value, text, source, observed_at, age_days, outcome, reason}, and in a
 * score also {points, maximum, rule}. Points are null while the value is unknown. Improvements come
 * largest first. The caller unrefs. */
json_t *explanation_of(const Entry *entry, Instant now);

/* The same by the method of an earlier publication. */
json_t *explanation_by(const TrustMethod *method, const Entry *entry, Instant now);

/* How a term turns a value into points, in words. The caller unrefs. */
json_t *term_rule(const Term *term);
