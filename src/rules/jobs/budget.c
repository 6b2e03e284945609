#include "rules/jobs/budget.h"

#include "base/text.h"

/* A window is cut into this many slots, which leaves room in BUDGET_SLOTS for the margin. */
#define SLOTS_IN_WINDOW 24

/* However long a host asks for, it is tried again within a day. */
#define LONGEST_PAUSE_MS (DAY_SECONDS * 1000)
#define MOST_DOUBLINGS 6

/* Hosts give a reset as a time or as seconds from now. No wait is this long. */
#define EARLIEST_RESET_TIME 1000000000

static gint64 window_ms(const BudgetWindow *window)
{
    return (gint64)(window->limit.seconds * 1000);
}

/* A request reaches the host some time after it is counted here, so it is remembered for a little
 * longer than the window. */
static gint64 slot_expiry_ms(const BudgetWindow *window, const BudgetSlot *slot)
{
    gint64 length = window_ms(window);
    return slot->last_ms + length + CLAMP(length / 4, MIN(length, 100), 2000);
}

static gint64 window_count(const BudgetWindow *window, gint64 now_ms)
{
    gint64 count = 0;
    for (size_t i = 0; i < window->length; i++)
        if (slot_expiry_ms(window, &window->slots[i]) > now_ms)
            count += window->slots[i].count;
    return count;
}

static gint64 window_open_ms(const BudgetWindow *window)
{
    gint64 count = 0;
    for (size_t i = window->length; window->limit.requests > 0 && i-- > 0;) {
        count += window->slots[i].count;
        if (count >= window->limit.requests)
            return slot_expiry_ms(window, &window->slots[i]);
    }
    return 0;
}

static void window_spend(BudgetWindow *window, gint64 now_ms)
{
    size_t kept = 0;
    for (size_t i = 0; i < window->length; i++)
        if (slot_expiry_ms(window, &window->slots[i]) > now_ms)
            window->slots[kept++] = window->slots[i];
    window->length = kept;

    BudgetSlot *last = kept > 0 ? &window->slots[kept - 1] : NULL;
    if (last &&
        (kept == BUDGET_SLOTS || now_ms - last->first_ms <= window_ms(window) / SLOTS_IN_WINDOW)) {
        last->last_ms = MAX(last->last_ms, now_ms);
        last->count++;
    } else {
        window->slots[window->length++] = (BudgetSlot){now_ms, now_ms, 1};
    }
}

void budget_set_limits(Budget *budget, const RateLimit limits[BUDGET_LIMITS])
{
    for (size_t i = 0; i < BUDGET_LIMITS; i++)
        budget->windows[i].limit = limits[i];
}

BudgetState budget_state(const Budget *budget, gint64 now_ms, gint64 *open_ms)
{
    gint64 pace_ms = 0;
    for (size_t i = 0; i < BUDGET_LIMITS; i++)
        pace_ms = MAX(pace_ms, window_open_ms(&budget->windows[i]));
    gint64 reset_ms = budget->told_remaining <= 0 ? budget->told_reset_ms : 0;

    gint64 host_ms = MAX(reset_ms, budget->paused_until_ms);
    *open_ms = MAX(pace_ms, host_ms);
    if (budget->paused_until_ms > now_ms)
        return BUDGET_REFUSED;
    if (reset_ms > now_ms)
        return BUDGET_SPENT;
    return pace_ms > now_ms ? BUDGET_PACING : BUDGET_OPEN;
}

gboolean budget_is_counted(const Budget *budget, gint64 now_ms)
{
    for (size_t i = 0; i < BUDGET_LIMITS; i++)
        if (budget->windows[i].limit.requests > 0)
            return TRUE;
    return budget->told_reset_ms > now_ms;
}

void budget_spend(Budget *budget, gint64 now_ms)
{
    for (size_t i = 0; i < BUDGET_LIMITS; i++)
        if (budget->windows[i].limit.requests > 0)
            window_spend(&budget->windows[i], now_ms);
    if (budget->told_reset_ms > now_ms)
        budget->told_remaining--;
    budget->spent++;
}

void budget_refund(Budget *budget)
{
    for (size_t i = 0; i < BUDGET_LIMITS; i++) {
        BudgetWindow *window = &budget->windows[i];
        if (window->length > 0 && --window->slots[window->length - 1].count == 0)
            window->length--;
    }
    budget->told_remaining++;
    budget->spent--;
}

/* A header that is a number and nothing else, or -1. */
static double header_number(const char *text)
{
    if (!text || !g_ascii_isdigit(*text))
        return -1;
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    return *end ? -1 : MIN(number, 1e15);
}

/* "Sun, 06 Nov 1994 08:49:37 GMT", which RFC 9110 has senders use. */
static Instant http_date(const char *text)
{
    static const char *const months[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                         "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    g_auto(GStrv) words = g_strsplit(text, " ", 7);
    if (g_strv_length(words) != 6)
        return INSTANT_UNKNOWN;
    int month = text_position(words[2], months, G_N_ELEMENTS(months)) + 1;
    g_autofree char *rfc3339 =
        g_strdup_printf("%s-%02d-%sT%sZ", words[3], month, words[1], words[4]);
    Instant instant;
    return instant_parse(rfc3339, &instant) ? instant : INSTANT_UNKNOWN;
}

/* -1 when the header is missing or unreadable. */
static gint64 retry_after_ms(const char *header, gint64 now_ms)
{
    double seconds = header_number(header);
    if (seconds >= 0)
        return (gint64)(seconds * 1000);
    Instant date = header ? http_date(header) : INSTANT_UNKNOWN;
    return date == INSTANT_UNKNOWN ? -1 : MAX(0, date * 1000 - now_ms);
}

static void learn_count(Budget *budget, const BudgetReply *reply, gint64 now_ms)
{
    double remaining = header_number(reply->remaining), reset = header_number(reply->reset);
    if (remaining < 0 || reset < 0)
        return;
    gint64 reset_ms = (gint64)(reset * 1000) + (reset < EARLIEST_RESET_TIME ? now_ms : 0);
    reset_ms = MIN(reset_ms, now_ms + LONGEST_PAUSE_MS);
    if (reset_ms <= now_ms)
        return;

    /* Replies arrive out of order, and none knows of the requests that are still on their way. */
    gboolean same_window = budget->told_reset_ms > now_ms;
    budget->told_remaining =
        same_window ? MIN(budget->told_remaining, (gint64)remaining) : (gint64)remaining;
    budget->told_reset_ms = reset_ms;
    budget->told_limit = (gint64)header_number(reply->limit);
}

static gboolean is_refusal(const BudgetReply *reply)
{
    if (reply->status == 429 || reply->body_says_limited)
        return TRUE;
    if (reply->status == 403 && header_number(reply->remaining) == 0)
        return TRUE;
    return (reply->status == 403 || reply->status == 503) && reply->retry_after;
}

gboolean budget_reply_matters(const Budget *budget, const BudgetReply *reply)
{
    return reply->remaining || is_refusal(reply) || budget->refusals > 0;
}

gboolean budget_learn(Budget *budget, const BudgetReply *reply, gint64 now_ms,
                      gint64 first_pause_ms)
{
    learn_count(budget, reply, now_ms);
    gboolean is_paused = budget->paused_until_ms > now_ms;
    if (!is_refusal(reply)) {
        if (!is_paused)
            budget->refusals = 0;
        return FALSE;
    }

    /* Requests that were in flight together are refused together, and count as one refusal. */
    if (!is_paused)
        budget->refusals++;
    gint64 pause_ms = retry_after_ms(reply->retry_after, now_ms);
    if (pause_ms < 0 && budget->told_remaining <= 0 && budget->told_reset_ms > now_ms)
        pause_ms = budget->told_reset_ms - now_ms;
    if (pause_ms < 0)
        pause_ms = first_pause_ms << CLAMP(budget->refusals - 1, 0, MOST_DOUBLINGS);
    budget->paused_until_ms =
        MAX(budget->paused_until_ms, now_ms + MIN(pause_ms, LONGEST_PAUSE_MS));
    return TRUE;
}

BudgetBalance budget_balance(const Budget *budget, gint64 now_ms)
{
    if (budget->told_reset_ms > now_ms)
        return (BudgetBalance){budget->told_limit, MAX(0, budget->told_remaining),
                               budget->told_reset_ms};

    const BudgetWindow *longest = NULL;
    for (size_t i = 0; i < BUDGET_LIMITS; i++) {
        const BudgetWindow *window = &budget->windows[i];
        if (window->limit.requests > 0 && (!longest || window_ms(window) > window_ms(longest)))
            longest = window;
    }
    if (!longest)
        return (BudgetBalance){-1, -1, 0};
    gint64 count = window_count(longest, now_ms);
    return (BudgetBalance){
        longest->limit.requests,
        MAX(0, longest->limit.requests - count),
        count > 0 ? slot_expiry_ms(longest, &longest->slots[longest->length - 1]) : 0,
    };
}

static json_t *window_to_json(const BudgetWindow *window)
{
    json_t *slots = json_array();
    for (size_t i = 0; i < window->length; i++) {
        const BudgetSlot *slot = &window->slots[i];
        json_array_append_new(slots, json_pack("[III]", (json_int_t)slot->first_ms,
                                               (json_int_t)slot->last_ms, (json_int_t)slot->count));
    }
    return json_pack("{sI sf so}", "requests", (json_int_t)window->limit.requests, "seconds",
                     window->limit.seconds, "slots", slots);
}

static void window_from_json(BudgetWindow *window, const json_t *saved)
{
    window->limit =
        (RateLimit){member_integer(saved, "requests", 0), member_number(saved, "seconds", 0)};
    const json_t *slots = member_get(saved, "slots");
    window->length = MIN(json_array_size(slots), BUDGET_SLOTS);
    for (size_t i = 0; i < window->length; i++) {
        const json_t *slot = json_array_get(slots, i);
        window->slots[i] = (BudgetSlot){json_integer_value(json_array_get(slot, 0)),
                                        json_integer_value(json_array_get(slot, 1)),
                                        json_integer_value(json_array_get(slot, 2))};
    }
}

json_t *budget_to_json(const Budget *budget)
{
    json_t *saved = json_object(), *windows = json_array();
    for (size_t i = 0; i < BUDGET_LIMITS; i++)
        json_array_append_new(windows, window_to_json(&budget->windows[i]));
    member_set(saved, "windows", windows);
    member_set(saved, "told_limit", json_integer(budget->told_limit));
    member_set(saved, "told_remaining", json_integer(budget->told_remaining));
    member_set(saved, "told_reset_ms", json_integer(budget->told_reset_ms));
    member_set(saved, "paused_until_ms", json_integer(budget->paused_until_ms));
    member_set(saved, "refusals", json_integer(budget->refusals));
    member_set(saved, "spent", json_integer(budget->spent));
    return saved;
}

Budget budget_from_json(const json_t *saved)
{
    Budget budget = {
        .told_limit = member_integer(saved, "told_limit", 0),
        .told_remaining = member_integer(saved, "told_remaining", 0),
        .told_reset_ms = member_integer(saved, "told_reset_ms", 0),
        .paused_until_ms = member_integer(saved, "paused_until_ms", 0),
        .refusals = member_integer(saved, "refusals", 0),
        .spent = member_integer(saved, "spent", 0),
    };
    for (size_t i = 0; i < BUDGET_LIMITS; i++)
        window_from_json(&budget.windows[i], json_array_get(member_get(saved, "windows"), i));
    return budget;
}
