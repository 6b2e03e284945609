/* Requests to a source, within its limits. Budgets are kept in the store, so they hold across
 * threads, processes and runs. */
#pragma once

#include "net/client.h"
#include "rules/jobs/budget.h"
#include "store/store.h"

#include <gio/gio.h>

/* Quotas with the same name and host share a budget. */
typedef struct {
    const char *name;   /* "github:graphql" */
    const char *source; /* the kind of job under which reports show it */
    /* The host's published limits. Its x-ratelimit headers and Retry-After apply in any case. */
    RateLimit limits[BUDGET_LIMITS];
    /* Optional: whether the body of a reply says that we ask too often, whatever its status. */
    gboolean (*says_limited)(const NetResponse *response);
} Quota;

/* For one thread. It borrows everything, and `stop` may be NULL. */
typedef struct {
    Store *store;
    NetClient *net;
    const Settings *settings;
    GCancellable *stop;
    /* Optional: an object in which requests to hosts without a limit are added up, to save a write
     * for each. quota_flush() moves them to the store. */
    json_t *unwritten;
} QuotaFetcher;

MUST_CHECK gboolean quota_flush(const QuotaFetcher *fetcher, GError **error);

/* Blocks until the budget allows the request, sends it, and learns from the reply. Short waits are
 * slept through, and a request that is refused for a short time is sent again. Gives any reply or
 * transport failure, which the caller unrefs: a refusal too, if the host stands by it.
 *
 * NULL means that nothing was learnt: ERROR_LIMITED when the budget is closed for long, and
 * ERROR_UNAVAILABLE when the store failed or `stop` was cancelled. `*closed_until`, if asked for,
 * is when the budget opens again after ERROR_LIMITED or a refusal, and otherwise 0. Never call it
 * inside a transaction. */
MUST_CHECK NetResponse *quota_fetch(const QuotaFetcher *fetcher, const Quota *quota,
                                    const NetRequest *request, Instant *closed_until,
                                    GError **error);
