/* How many requests a host will take, and when. Times are milliseconds since 1970. */
#pragma once

#include "base/json.h"

#define BUDGET_LIMITS 2
#define BUDGET_SLOTS 40

/* At most `requests` in any stretch of `seconds`. Unused when `requests` is 0. */
typedef struct {
    gint64 requests;
    double seconds;
} RateLimit;

/* Requests made close together, which are counted as if all were made with the last. */
typedef struct {
    gint64 first_ms, last_ms, count;
} BudgetSlot;

typedef struct {
    RateLimit limit;
    size_t length;
    BudgetSlot slots[BUDGET_SLOTS]; /* oldest first */
} BudgetWindow;

/* Starts as {0}. */
typedef struct {
    BudgetWindow windows[BUDGET_LIMITS]; /* our own count, against the published limits */
    gint64 told_limit, told_remaining;   /* the host's own count, good until told_reset_ms */
    gint64 told_reset_ms;
    gint64 paused_until_ms; /* after a refusal */
    gint64 refusals;        /* in a row */
    gint64 spent;           /* ever */
} Budget;

/* What a reply says about the quota. Headers that it lacks are NULL. */
typedef struct {
    long status;
    const char *retry_after, *limit, *remaining, *reset;
    gboolean body_says_limited; /* GitHub's secondary limit, which may come as 200 or 403 */
} BudgetReply;

typedef enum {
    BUDGET_OPEN,    /* a request may go now */
    BUDGET_PACING,  /* our own count is at a published limit */
    BUDGET_SPENT,   /* the host's count is used up */
    BUDGET_REFUSED, /* the host turned a request away */
} BudgetState;

/* Limits may change between runs; what was spent still counts. */
void budget_set_limits(Budget *budget, const RateLimit limits[BUDGET_LIMITS]);

/* Whether a request may go now. If not, `*open_ms` is the first time at which one may. */
BudgetState budget_state(const Budget *budget, gint64 now_ms, gint64 *open_ms);

/* Whether there is a limit to count requests against: a published one, or the host's own count. */
gboolean budget_is_counted(const Budget *budget, gint64 now_ms);

/* Counts one request, which budget_state has allowed. */
void budget_spend(Budget *budget, gint64 now_ms);

/* Takes back a request that never left this machine. */
void budget_refund(Budget *budget);

/* FALSE when budget_learn would change nothing, which saves a write. */
gboolean budget_reply_matters(const Budget *budget, const BudgetReply *reply);

/* Takes in a reply, and says whether it was a refusal for asking too often. A refusal that names
 * no time pauses the budget for `first_pause_ms`, doubled for each further one. */
gboolean budget_learn(Budget *budget, const BudgetReply *reply, gint64 now_ms,
                      gint64 first_pause_ms);

typedef struct {
    gint64 limit, remaining; /* -1 when neither we nor the host know of a limit */
    gint64 reset_ms;         /* when all of it is back; 0 when none is spent */
} BudgetBalance;

/* By the host's own count if it gave one, and otherwise by the longest window. */
BudgetBalance budget_balance(const Budget *budget, gint64 now_ms);

json_t *budget_to_json(const Budget *budget); /* the caller unrefs */
Budget budget_from_json(const json_t *saved); /* NULL gives a new budget */
