/* When a transfer begins. Thousands of handshakes begun at once would spend their deadlines waiting
 * for our own processor, so only a few begin in each turn of the loop: the busier the loop, the
 * slower they come. */
#include "net/internal.h"

#define ADMITTED_IN_A_TURN 32

static const struct timeval next_turn = {0};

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
    if (client->waiting.head && client->running.length < client->max_transfers &&
        !evtimer_pending(client->admission, NULL))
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
    for (int i = 0; i < ADMITTED_IN_A_TURN; i++)
        if (client->waiting.head && client->running.length < client->max_transfers)
            admission_move(client->waiting.head->data, &client->running);
}
