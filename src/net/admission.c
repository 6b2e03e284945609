/* When a transfer begins. Thousands of handshakes begun at once would spend their deadlines waiting
 * for our own processor, so only a few begin in each turn of the loop: the busier the loop, the
 * slower they come. The same goes for our link, which shows as every reply being slow. */
#include "net/internal.h"

#define ADMITTED_IN_A_TURN 8
#define RUNNING_WHILE_CONGESTED 256

/* Congestion is when recent replies, on average, used this share of their deadlines. A host that
 * never answers is no part of the average. */
#define CONGESTED_SHARE 0.25
#define REPLIES_AVERAGED 32
#define CONGESTED_MICROSECONDS ((gint64)2 * G_USEC_PER_SEC)

static const struct timeval next_turn = {0};

void admission_note_reply(const NetTransfer *transfer)
{
    NetClient *client = transfer->client;
    gint64 now = g_get_monotonic_time();
    double share =
        (double)(now - transfer->hop.started) / G_USEC_PER_SEC / transfer->request.timeout_seconds;
    client->deadline_share += (share - client->deadline_share) / REPLIES_AVERAGED;
    client->congested_until =
        client->deadline_share > CONGESTED_SHARE ? now + CONGESTED_MICROSECONDS : 0;
}

gboolean admission_is_congested(const NetClient *client)
{
    return client->congested_until != 0 && g_get_monotonic_time() < client->congested_until;
}

static gboolean can_admit(const NetClient *client)
{
    return client->waiting.head && client->running.length < client->max_transfers &&
           (client->running.length < RUNNING_WHILE_CONGESTED || !admission_is_congested(client));
}

void admission_move(NetTransfer *transfer, GQueue *queue)
{
    NetClient *client = transfer->client;
    if (transfer->queue)
        g_queue_unlink(transfer->queue, &transfer->link);
    transfer->queue = queue;
    if (queue)
        g_queue_push_tail_link(queue, &transfer->link);
    if (queue == &client->running)
        event_active(transfer->step, EV_TIMEOUT, 0);
    if (can_admit(client) && !evtimer_pending(client->admission, NULL))
        event_add(client->admission, &next_turn);
}

void admission_enter(NetTransfer *transfer)
{
    /* A request that follows another takes over its place, while their connection is warm. */
    NetClient *client = transfer->client;
    admission_move(transfer, client->has_vacancy ? &client->running : &client->waiting);
    client->has_vacancy = FALSE;
}

void admission_tick(evutil_socket_t fd G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *data)
{
    NetClient *client = data;
    for (int i = 0; i < ADMITTED_IN_A_TURN && can_admit(client); i++)
        admission_move(client->waiting.head->data, &client->running);
}
