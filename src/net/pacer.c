#include "net/pacer.h"

#include "net/timeval.h"

#include <string.h>

#define BURST_MICROSECONDS ((gint64)3 * G_USEC_PER_SEC)

/* A stalled request stops counting, so that it cannot hold up the other sites of a shared server.
 */
#define COUNTED_MICROSECONDS ((gint64)G_USEC_PER_SEC)

struct Pacer {
    struct event_base *loop;
    gint64 spacing; /* microseconds between requests */
    guint connections;
    GTree *lanes; /* a set of Lane */
};

typedef struct Lane {
    Address address;
    int port;
    Pacer *pacer;
    gint64 paid_until;       /* when the requests made so far would have ended at the steady rate */
    GQueue waiting, counted; /* of Turn, oldest first */
    struct event *timer;
} Lane;

static int compare_lanes(gconstpointer left, gconstpointer right, gpointer unused G_GNUC_UNUSED)
{
    const Lane *a = left, *b = right;
    return a->port != b->port ? a->port - b->port
                              : memcmp(&a->address, &b->address, sizeof a->address);
}

static void lane_free(gpointer lane)
{
    event_free(((Lane *)lane)->timer);
    g_free(lane);
}

Pacer *pacer_new(struct event_base *loop, double requests_a_second, guint connections)
{
    Pacer *pacer = g_new(Pacer, 1);
    *pacer = (Pacer){loop, (gint64)(G_USEC_PER_SEC / requests_a_second), connections,
                     g_tree_new_full(compare_lanes, NULL, NULL, lane_free)};
    return pacer;
}

void pacer_free(Pacer *pacer)
{
    g_tree_unref(pacer->lanes);
    g_free(pacer);
}

static void join(Turn *turn, Lane *lane, GQueue *queue)
{
    turn->lane = lane;
    turn->queue = queue;
    turn->link = (GList){.data = turn};
    g_queue_push_tail_link(queue, &turn->link);
}

static void drop(Turn *turn)
{
    g_queue_unlink(turn->queue, &turn->link);
    turn->lane = NULL;
}

/* When the next request may begin. */
static gint64 opens_at(Lane *lane, gint64 now)
{
    for (Turn *oldest; (oldest = g_queue_peek_head(&lane->counted)); drop(oldest))
        if (now < oldest->began + COUNTED_MICROSECONDS)
            break;
    gint64 opening = lane->paid_until - BURST_MICROSECONDS;
    if (lane->counted.length < lane->pacer->connections)
        return opening;
    const Turn *oldest = g_queue_peek_head(&lane->counted);
    return MAX(opening, oldest->began + COUNTED_MICROSECONDS);
}

static void begin(Lane *lane, Turn *turn, gint64 now)
{
    lane->paid_until = MAX(lane->paid_until, now) + lane->pacer->spacing;
    turn->began = now;
    join(turn, lane, &lane->counted);
}

/* For the next turn, or else for when the lane may be forgotten. */
static void set_timer(Lane *lane, gint64 now)
{
    gint64 due = lane->waiting.head ? opens_at(lane, now)
                                    : MAX(lane->paid_until, now + COUNTED_MICROSECONDS);
    struct timeval wait = timeval_of(due - now);
    event_add(lane->timer, &wait);
}

static void on_timer(evutil_socket_t fd G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *data)
{
    Lane *lane = data;
    gint64 now = g_get_monotonic_time();
    while (opens_at(lane, now) <= now && lane->waiting.head) {
        Turn *turn = lane->waiting.head->data;
        drop(turn);
        begin(lane, turn, now);
        turn->on_turn(turn->data);
    }
    if (lane->waiting.head || lane->counted.head || now < lane->paid_until)
        set_timer(lane, now);
    else
        g_tree_remove(lane->pacer->lanes, lane);
}

gboolean pacer_enter(Pacer *pacer, const Address *address, int port, Turn *turn)
{
    gint64 now = g_get_monotonic_time();
    Lane key = {.address = *address, .port = port, .pacer = pacer};
    Lane *lane = g_tree_lookup(pacer->lanes, &key);
    if (!lane) {
        lane = g_memdup2(&key, sizeof key);
        lane->timer = evtimer_new(pacer->loop, on_timer, lane);
        g_tree_insert(pacer->lanes, lane, lane);
    }
    gboolean is_open = !lane->waiting.head && opens_at(lane, now) <= now;
    if (is_open)
        begin(lane, turn, now);
    else
        join(turn, lane, &lane->waiting);
    set_timer(lane, now);
    return is_open;
}

void pacer_leave(Turn *turn)
{
    Lane *lane = turn->lane;
    if (!lane)
        return;
    drop(turn);
    if (lane->waiting.head)
        set_timer(lane, g_get_monotonic_time());
}
