/* Staff ask to use something, and read the answer by a secret receipt. REQUEST is that of
 * store/company/request_store.h. The caller unrefs each result. */
#pragma once

#include "app/submissions/limits.h"
#include "store/company/request_store.h"

enum {
    LONGEST_REQUEST_TARGET = 1000,
    LONGEST_REQUESTER = 200,
};

/* `given` is {target, reason, requester}. Gives what request_by_receipt() would, with the
 * "receipt". What has been decided already is answered at once. */
MUST_CHECK json_t *request_open(Applicant *applicant, const json_t *given, GError **error);

/* {number, target, status, opened_at, settled_at, answer} */
MUST_CHECK json_t *request_by_receipt(App *app, const char *receipt, GError **error);

/* ERROR_CONFLICT once it is settled. */
MUST_CHECK json_t *request_get_open(App *app, gint64 number, GError **error);

MUST_CHECK json_t *request_settle(App *app, gint64 number, const char *status, const char *answer,
                                  GError **error);

/* Answers each open request whose target is now allowed or blocked, with that decision's reason,
 * and gives their numbers. */
MUST_CHECK json_t *requests_settle_decided(App *app, GError **error);
