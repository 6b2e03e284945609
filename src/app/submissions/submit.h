/* Self-registration: a domain's one listing, which is made and changed by proof alone. */
#pragma once

#include "app/submissions/limits.h"

typedef enum {
    SUBMISSION_APPLIED,
    SUBMISSION_ADDED,
    SUBMISSION_HELD, /* its changes wait for an operator */
} SubmissionOutcome;

/* Takes {domain, nonce, token, action} and claims. It waits on the network, and changes nothing
 * but quotas unless it succeeds. Returns the entry as it now stands, which the caller frees. */
MUST_CHECK Entry *submission_take(Applicant *applicant, const json_t *submission,
                                  SubmissionOutcome *outcome, GError **error);
