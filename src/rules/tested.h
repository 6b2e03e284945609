/* The operator-tested tier: the verdict of a person who used the agent. */
#pragma once

#include "rules/axis.h"

/* A decision: {verdict, reason}, the reason being public notes. An observation {lapsed} ends it. */
#define TOPIC_TESTED "tested"

typedef struct {
    const char *name, *label, *meaning;
} TestedVerdict;

extern const TestedVerdict tested_verdicts[]; /* ended by {0} */

/* By its name or label, whatever the case, hyphens or spaces. */
MUST_CHECK const TestedVerdict *tested_verdict_parse(const char *text, GError **error);

typedef struct {
    const TestedVerdict *verdict;
    char *by, *notes;
    Instant at;
} OperatorTest;

extern const Axis tested_axis;

/* Borrowed; NULL when no verdict stands. */
const OperatorTest *entry_operator_test(const Entry *entry);
