/* From here, a dead host and a dead network of our own look alike. Before silence is held against
 * a host, a control URL must answer. */
#include "net/internal.h"

#define KNOWN_FOR_MICROSECONDS ((gint64)5 * G_USEC_PER_SEC)

static const char *const public_controls[] = {"https://github.com/", "https://www.iana.org/", NULL};

static gboolean is_in_doubt(const NetTransfer *transfer)
{
    switch (transfer->response->failure) {
    case NET_NO_SUCH_HOST:
    case NET_DNS_FAILED:
        return TRUE;
    case NET_CONNECT:
    case NET_TLS: /* a captive portal answers for every name */
    case NET_TIMEOUT:
    case NET_CUT_OFF:
        /* The public internet is no witness for a private address. */
        return *transfer->client->control.urls ||
               guard_is_public(transfer->client->guard, &transfer->hop.address);
    default:
        return FALSE;
    }
}

static void give_verdict(NetTransfer *transfer)
{
    NetResponse *response = transfer->response;
    if (!transfer->client->control.is_up)
        net_response_set_failure(
            response, NET_LOCAL_FAULT,
            message_new(N_("[own_network_down] %p, but no control URL answered either, so Assay's "
                           "own network seems to be down"),
                        json_incref(response->reason)));
    transfer_finish(transfer);
}

static void on_control_done(NetResponse *response, gpointer data)
{
    NetClient *client = data;
    Control *control = &client->control;
    control->is_up |= response->status != 0;
    if (--control->open_requests > 0 && !control->is_up)
        return;
    control->known_until = g_get_monotonic_time() + KNOWN_FOR_MICROSECONDS;
    while (client->doubting.head)
        give_verdict(client->doubting.head->data);
}

static void ask_controls(NetClient *client)
{
    Control *control = &client->control;
    control->is_up = FALSE;
    const char *const *url = *control->urls ? (const char *const *)control->urls : public_controls;
    for (; *url; url++) {
        NetRequest request = {.url = *url, .method = "HEAD", .no_redirects = TRUE, .is_last = TRUE};
        /* Ahead of the queue, since the answer is about the present. */
        admission_move(transfer_start(client, &request, on_control_done, client), &client->running);
        control->open_requests++;
    }
}

void control_settle(NetTransfer *transfer)
{
    NetClient *client = transfer->client;
    if (!is_in_doubt(transfer)) {
        transfer_finish(transfer);
    } else if (g_get_monotonic_time() < client->control.known_until) {
        give_verdict(transfer);
    } else {
        hop_close(transfer);
        transfer_stop_clock(transfer);
        admission_move(transfer, &client->doubting);
        if (client->control.open_requests == 0)
            ask_controls(client);
    }
}
