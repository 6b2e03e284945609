/* Poisoning that lies in names and annotations, and not in any sentence. */
#pragma once

#include "record/finding.h"

typedef struct {
    const char *id;
    Severity severity;
    const char *message;
    const char *advice;
} StructureRule;

extern const StructureRule structure_rules[]; /* ended by {0} */

/* Appends to `findings`. */
void structure_check(const json_t *survey, GPtrArray *findings);
