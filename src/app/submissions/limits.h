/* How often a stranger may ask, and how often strangers may make us fetch from one site. Each
 * function needs a write transaction, and gives ERROR_LIMITED when a quota is spent. */
#pragma once

#include "app/app.h"
#include "store/submission_store.h"

typedef struct {
    App *app;
    const char *client;  /* its address; NULL when the program asks itself */
    gint64 wait_seconds; /* set with ERROR_LIMITED */
} Applicant;

/* A limit of 0 is none. */
RequestLimit limits_client_quota(const Settings *settings);
RequestLimit limits_target_quota(const Settings *settings);

/* `what` is plural: "nonces". */
MUST_CHECK gboolean limits_charge_client(Applicant *applicant, const char *what, GError **error);

/* The same under another quota; and its test alone, which needs no transaction. Here `what` leads
 * up to the address: "disputes from". */
MUST_CHECK gboolean limits_charge_client_under(Applicant *applicant, RequestLimit quota,
                                               const char *what, GError **error);
MUST_CHECK gboolean limits_check_client_under(Applicant *applicant, RequestLimit quota,
                                              const char *what, GError **error);

MUST_CHECK gboolean limits_charge_proof(Applicant *applicant, const char *domain, GError **error);

/* For a run of the battery on these claims, whose pricing page and endpoint may be on any site. */
MUST_CHECK gboolean limits_charge_run(Applicant *applicant, const json_t *claims, GError **error);
