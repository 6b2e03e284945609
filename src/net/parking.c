/* A TLS handshake holds about 70 kB until the server answers, and a stalled server never does.
 * Beyond net.max_handshakes, the probe that has waited longest gives up that state and keeps only
 * its socket. Should the server then answer after all, the exchange starts again. */
#include "net/internal.h"

#include <unistd.h>

static void leave_handshakes(NetTransfer *transfer)
{
    GList *link = &transfer->hop.handshake;
    if (g_steal_pointer(&link->data))
        g_queue_unlink(&transfer->client->parking.handshakes, link);
}

static int on_connected(void *transfer, char *peer G_GNUC_UNUSED, char *local G_GNUC_UNUSED,
                        int peer_port G_GNUC_UNUSED, int local_port G_GNUC_UNUSED)
{
    leave_handshakes(transfer);
    return CURL_PREREQFUNC_OK;
}

static int close_or_keep(void *data, curl_socket_t fd)
{
    Parking *parking = data;
    if (!parking->kept_socket || *parking->kept_socket >= 0)
        return close(fd);
    *parking->kept_socket = fd;
    return 0;
}

void parking_prepare(NetTransfer *transfer)
{
    CURL *easy = transfer->hop.easy;
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETFUNCTION, close_or_keep);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETDATA, &transfer->client->parking);
}

void parking_note_handshake(NetTransfer *transfer)
{
    Parking *parking = &transfer->client->parking;
    Hop *hop = &transfer->hop;
    if (transfer->request.policy != NET_PROBE || hop->was_parked || hop->handshake.data)
        return;
    hop->handshake.data = transfer;
    g_queue_push_tail_link(&parking->handshakes, &hop->handshake);
    if (parking->handshakes.length > parking->limit)
        event_active(parking->event, EV_TIMEOUT, 0);
}

void parking_leave(NetTransfer *transfer)
{
    leave_handshakes(transfer);
    struct event *watch = g_steal_pointer(&transfer->hop.parked);
    if (watch) {
        evutil_socket_t fd = event_get_fd(watch);
        event_free(watch);
        close(fd);
    }
}

static void on_late_answer(evutil_socket_t fd G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *data)
{
    NetTransfer *transfer = data;
    parking_leave(transfer);
    /* The first attempt was ended by us, so its time is not the server's to pay. */
    transfer_stop_clock(transfer);
    transfer->time_left += g_get_monotonic_time() - transfer->hop.started;
    transfer->client->parking.resume(transfer);
}

static void park(NetTransfer *transfer)
{
    NetClient *client = transfer->client;
    Hop *hop = &transfer->hop;
    int fd = -1;
    leave_handshakes(transfer);
    client->parking.kept_socket = &fd;
    client->parking.drop_exchange(hop);
    client->parking.kept_socket = NULL;
    hop->was_parked = TRUE;
    if (fd < 0) {
        on_late_answer(fd, 0, transfer);
        return;
    }
    hop->parked = event_new(client->loop, fd, EV_READ, on_late_answer, transfer);
    event_add(hop->parked, NULL);
}

static void park_surplus(evutil_socket_t fd G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *data)
{
    Parking *parking = data;
    while (parking->handshakes.length > parking->limit)
        park(parking->handshakes.head->data);
}

void parking_init(Parking *parking, struct event_base *loop, guint limit,
                  void (*drop_exchange)(Hop *hop), TransferFunc resume)
{
    *parking = (Parking){.limit = limit, .drop_exchange = drop_exchange, .resume = resume};
    parking->event = evtimer_new(loop, park_surplus, parking);
}
