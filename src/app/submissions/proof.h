/* Proof that a publisher controls a domain: they serve a nonce of ours from it. */
#pragma once

#include "app/submissions/limits.h"

#define NONCE_ROUTE "/v1/submissions/nonce"
#define SUBMISSIONS_ROUTE "/v1/submissions"

typedef struct {
    const char *domain; /* from domain_parse() */
    const char *nonce;
    const char *token; /* secret, since anyone can read the nonce once it is served */
} Proof;

/* {domain, nonce, token, expires_at, challenge_url}. The caller unrefs. */
MUST_CHECK json_t *proof_issue(Applicant *applicant, const char *domain_given, GError **error);

/* Whether the nonce is ours, for this domain and token, unused and in date. */
MUST_CHECK gboolean proof_check_nonce(App *app, const Proof *proof, GError **error);

/* Whether the domain serves the nonce. It waits on the network, so hold no transaction. */
MUST_CHECK gboolean proof_check_challenge(App *app, const Proof *proof, GError **error);
