#include "collect/quota.h"

#include "base/wait.h"
#include "store/jobs/budget_store.h"

enum {
    /* GitHub asks for a minute's pause after a refusal that names no time. */
    FIRST_PAUSE_MS = 60 * 1000,
    /* A host that says "not now" is waited for only briefly, and only so often in a row. */
    LONGEST_WAIT_FOR_HOST_MS = 5 * 1000,
    MOST_REFUSALS = 3,
};

#define STOP_CHECK_SECONDS 0.1

/* One request on its way through one budget. */
typedef struct {
    const QuotaFetcher *fetcher;
    const Quota *quota;
    const char *host;
    double speedup;
    Budget budget; /* as last seen */
    BudgetState state;
    gint64 open_ms;
    gboolean is_written; /* the request is counted in the store */
} Passage;

static char *host_of(const char *url)
{
    g_autofree char *host = NULL;
    int port = -1;
    if (!g_uri_split_network(url, G_URI_FLAGS_ENCODED, NULL, &host, &port, NULL))
        return g_strdup("");
    return port < 0 ? g_steal_pointer(&host) : g_strdup_printf("%s:%d", host, port);
}

static const char *source_of(const Quota *quota)
{
    return quota->source ? quota->source : quota->name;
}

static gboolean read_budget(Passage *passage, GError **error)
{
    if (!budget_store_get(passage->fetcher->store, passage->quota->name, passage->host,
                          &passage->budget, error))
        return FALSE;
    RateLimit limits[BUDGET_LIMITS];
    for (size_t i = 0; i < BUDGET_LIMITS; i++) {
        limits[i] = passage->quota->limits[i];
        limits[i].seconds /= passage->speedup;
    }
    budget_set_limits(&passage->budget, limits);
    passage->state = budget_state(&passage->budget, clock_now_ms(), &passage->open_ms);
    return TRUE;
}

/* Opens a write transaction and reads the budget in it. On SQLite the commit need not wait for the
 * disk, since a power cut stops the requests too. Workers outlive a crash of PostgreSQL, and would
 * spend again whatever it forgot. */
static Transaction *begin_change(Passage *passage, GError **error)
{
    Store *store = passage->fetcher->store;
    g_autoptr(Transaction) transaction = store_is_postgres(store)
                                             ? store_begin_write(store, error)
                                             : store_begin_light_write(store, error);
    return transaction && read_budget(passage, error) ? g_steal_pointer(&transaction) : NULL;
}

static gboolean commit_change(const Passage *passage, Transaction *transaction, GError **error)
{
    return budget_store_put(passage->fetcher->store, passage->quota->name, passage->host,
                            source_of(passage->quota), &passage->budget, error) &&
           transaction_commit(transaction, error);
}

/* Spends a request if the budget is open. Reading first leaves the write lock to others whenever
 * there is nothing to write. */
static gboolean try_to_spend(Passage *passage, GError **error)
{
    if (!read_budget(passage, error))
        return FALSE;
    passage->is_written =
        !passage->fetcher->unwritten || budget_is_counted(&passage->budget, clock_now_ms());
    if (passage->state != BUDGET_OPEN || !passage->is_written)
        return TRUE;

    g_autoptr(Transaction) transaction = begin_change(passage, error);
    if (!transaction || passage->state != BUDGET_OPEN)
        return transaction != NULL;
    budget_spend(&passage->budget, clock_now_ms());
    return commit_change(passage, transaction, error);
}

static void note_unwritten(const Passage *passage)
{
    g_autofree char *key = g_strjoin(" ", passage->quota->name, passage->host, NULL);
    json_t *unwritten = passage->fetcher->unwritten;
    gint64 count = member_integer(member_get(unwritten, key), "count", 0) + 1;
    member_set(unwritten, key,
               json_pack("{ss ss ss sI}", "name", passage->quota->name, "host", passage->host,
                         "source", source_of(passage->quota), "count", (json_int_t)count));
}

gboolean quota_flush(const QuotaFetcher *fetcher, GError **error)
{
    if (json_object_size(fetcher->unwritten) == 0)
        return TRUE;
    g_autoptr(Transaction) transaction = store_begin_light_write(fetcher->store, error);
    if (!transaction)
        return FALSE;
    for (void *at = json_object_iter(fetcher->unwritten); at;
         at = json_object_iter_next(fetcher->unwritten, at)) {
        const json_t *sum = json_object_iter_value(at);
        const char *name = member_text(sum, "name"), *host = member_text(sum, "host");
        Budget budget;
        if (!budget_store_get(fetcher->store, name, host, &budget, error))
            return FALSE;
        budget.spent += member_integer(sum, "count", 0);
        if (!budget_store_put(fetcher->store, name, host, member_text(sum, "source"), &budget,
                              error))
            return FALSE;
    }
    return transaction_commit(transaction, error) && json_object_clear(fetcher->unwritten) == 0;
}

static gboolean is_worth_waiting(const Passage *passage)
{
    gint64 patience_ms =
        (gint64)(settings_number(passage->fetcher->settings, "jobs.wait_seconds") * 1000);
    if (passage->state == BUDGET_REFUSED && passage->budget.refusals >= MOST_REFUSALS)
        return FALSE;
    if (passage->state == BUDGET_REFUSED)
        patience_ms = MIN(patience_ms, LONGEST_WAIT_FOR_HOST_MS);
    return passage->open_ms - clock_now_ms() <= patience_ms;
}

static Instant opening_time(const Passage *passage)
{
    return (passage->open_ms + 999) / 1000;
}

static gboolean wait_for_turn(Passage *passage, Instant *closed_until, GError **error)
{
    while (try_to_spend(passage, error)) {
        if (passage->state == BUDGET_OPEN)
            return TRUE;
        if (!is_worth_waiting(passage)) {
            *closed_until = opening_time(passage);
            return fail(error, ERROR_LIMITED,
                        passage->state == BUDGET_REFUSED
                            ? "%s refused a request as over its rate limit, until %s"
                            : "the quota for %s is spent until %s",
                        passage->quota->name, instant_rfc3339(*closed_until).text);
        }
        if (!wait_unless_stopped(passage->open_ms - clock_now_ms(), passage->fetcher->stop))
            return fail(error, ERROR_UNAVAILABLE, "stopped");
    }
    return FALSE;
}

static void keep_response(NetResponse *response, gpointer kept)
{
    *(NetResponse **)kept = net_response_ref(response);
}

static NetResponse *send_request(const QuotaFetcher *fetcher, const NetRequest *request,
                                 GError **error)
{
    NetResponse *response = NULL;
    NetTransfer *transfer = net_start(fetcher->net, request, keep_response, &response);
    while (!response && !g_cancellable_is_cancelled(fetcher->stop))
        net_wait(fetcher->net, STOP_CHECK_SECONDS);
    if (response)
        return response;
    net_cancel(transfer);
    return fail_null(error, ERROR_UNAVAILABLE, "stopped");
}

static gboolean refund(Passage *passage, GError **error)
{
    g_autoptr(Transaction) transaction = begin_change(passage, error);
    if (!transaction)
        return FALSE;
    budget_refund(&passage->budget);
    return commit_change(passage, transaction, error);
}

static gboolean learn(Passage *passage, const NetResponse *response, gboolean *was_refused,
                      GError **error)
{
    if (response->failure == NET_OFFLINE || response->failure == NET_GUARDED)
        return !passage->is_written || refund(passage, error);
    if (!passage->is_written)
        note_unwritten(passage);
    const BudgetReply reply = {
        response->status,
        net_response_header(response, "retry-after"),
        net_response_header(response, "x-ratelimit-limit"),
        net_response_header(response, "x-ratelimit-remaining"),
        net_response_header(response, "x-ratelimit-reset"),
        response->failure == NET_OK && passage->quota->says_limited &&
            passage->quota->says_limited(response),
    };
    if (!budget_reply_matters(&passage->budget, &reply))
        return TRUE;

    g_autoptr(Transaction) transaction = begin_change(passage, error);
    if (!transaction)
        return FALSE;
    gint64 now_ms = clock_now_ms();
    *was_refused =
        budget_learn(&passage->budget, &reply, now_ms, (gint64)(FIRST_PAUSE_MS / passage->speedup));
    passage->state = budget_state(&passage->budget, now_ms, &passage->open_ms);
    return commit_change(passage, transaction, error);
}

NetResponse *quota_fetch(const QuotaFetcher *fetcher, const Quota *quota, const NetRequest *request,
                         Instant *closed_until, GError **error)
{
    Instant unwanted;
    closed_until = closed_until ? closed_until : &unwanted;
    *closed_until = 0;
    g_autofree char *host = host_of(request->url);
    Passage passage = {fetcher, quota, host,
                       settings_number(fetcher->settings, "jobs.quota_speedup")};

    for (int attempt = 1; wait_for_turn(&passage, closed_until, error); attempt++) {
        gboolean was_refused = FALSE;
        g_autoptr(NetResponse) response = send_request(fetcher, request, error);
        if (!response || !learn(&passage, response, &was_refused, error))
            return NULL;
        if (was_refused && attempt < MOST_REFUSALS && is_worth_waiting(&passage))
            continue;
        if (was_refused)
            *closed_until = opening_time(&passage);
        return g_steal_pointer(&response);
    }
    return NULL;
}
