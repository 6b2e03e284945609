/* Signs of poisoning that no one string shows: they need the tool's purpose, or its siblings. */
#pragma once

#include "record/finding.h"

typedef struct {
    const char *id;
    Severity severity;
    const char *message;
    const char *advice;
} StructureRule;

extern const StructureRule structure_rules[]; /* ended by {0} */

/* Appends to `findings`, and lowers those of them that a tool's purpose explains. */
void structure_check(const json_t *survey, GPtrArray *findings);
