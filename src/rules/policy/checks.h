/* A ruling in the making, shared by the checks and by what sums them up. */
#pragma once

#include "rules/policy/ruling.h"

typedef struct {
    const Policy *policy;
    const PolicySubject *subject;
    const Evidence *evidence; /* never NULL */
    const char *kind;
    Instant now;
    Ruling *ruling;
} Judging;

typedef enum {
    BASIS_DEFAULT,   /* the code's own verdict */
    BASIS_UNMET,     /* a requirement was missed */
    BASIS_UNCHECKED, /* a requirement could not be checked */
} Basis;

/* Adds a reason, once. `about` may be NULL, and so may `detail`, a message which it borrows. */
void judging_note(const Judging *judging, Why why, Basis basis, const char *about, json_t *detail);

/* Notes all that speaks against the subject. */
void judging_run_checks(const Judging *judging);
