/* One request from start to finish: its deadline, its redirects and its callbacks. */
#include "base/text.h"
#include "net/internal.h"

#include <string.h>

/* A deadline that is noticed this late was missed by us: the thread was busy, or the machine
 * asleep. Then, as when our link is congested, the peer gets the lost time back, once. */
#define STALLED_LOOP_MICROSECONDS (G_USEC_PER_SEC / 4)

static void transfer_free(NetTransfer *transfer)
{
    hop_close(transfer);
    admission_move(transfer, NULL);
    event_free(transfer->step);
    event_free(transfer->alarm);
    g_clear_pointer(&transfer->first, target_free);
    g_clear_pointer(&transfer->redirected, target_free);
    net_response_unref(transfer->response);
    if (transfer->unsent)
        g_string_free(transfer->unsent, TRUE);
    g_free(transfer->url);
    g_free(transfer->method);
    g_free(transfer->body);
    g_strfreev(transfer->headers);
    g_strfreev(transfer->secret_headers);
    g_free(transfer);
}

void transfer_finish(NetTransfer *transfer)
{
    g_autoptr(NetResponse) response = net_response_ref(transfer->response);
    NetDoneFunc on_done = transfer->on_done;
    gpointer data = transfer->data;
    NetClient *client = transfer->client;
    client->has_vacancy = transfer->queue == &client->running;
    transfer_free(transfer);
    on_done(response, data);
    client->has_vacancy = FALSE;
}

void net_cancel(NetTransfer *transfer)
{
    if (transfer->in_chunk_callback)
        transfer->cancelled = TRUE;
    else
        transfer_free(transfer);
}

/* Hands streamed bytes over outside libcurl's callbacks, where the caller is free to start and
 * cancel transfers. FALSE means that the caller ended this one, which is gone. */
static gboolean send_chunks(NetTransfer *transfer)
{
    if (!transfer->unsent || transfer->hop.head != HEAD_OF_REPLY)
        return TRUE;
    NetChunkFunc on_chunk = transfer->request.on_chunk;
    NetResponse *response = transfer->response;
    transfer->in_chunk_callback = TRUE;
    gboolean wants_more = transfer->head_sent || on_chunk(response, "", 0, transfer->data);
    transfer->head_sent = TRUE;
    if (wants_more && !transfer->cancelled && transfer->unsent->len > 0)
        wants_more =
            on_chunk(response, transfer->unsent->str, transfer->unsent->len, transfer->data);
    g_string_truncate(transfer->unsent, 0);
    transfer->in_chunk_callback = FALSE;

    if (transfer->cancelled) {
        transfer_free(transfer);
        return FALSE;
    }
    if (!wants_more) {
        net_response_set_failure(response, NET_OK, NULL);
        transfer_finish(transfer);
    }
    return wants_more;
}

static void add_to_trail(NetTransfer *transfer, const char *url)
{
    NetResponse *response = transfer->response;
    NetHop hop = {.url = g_strdup(url)};
    g_array_append_val(response->hops, hop);
    response->url = hop.url;
    response->status = 0;
    g_ptr_array_set_size(response->headers, 0);
}

/* Another port may be another user's, but going from http to https is usual. */
static gboolean stays_with_owner(const Target *from, const Target *to)
{
    return text_equal(to->host, from->host) &&
           (to->port == from->port || (to->is_tls && to->port == 443));
}

/* Where the redirect leads, or NULL with the failure noted. */
static Target *redirect_target(NetTransfer *transfer)
{
    const Target *from = transfer_target(transfer);
    g_autoptr(GError) error = NULL;
    g_autoptr(Target) to =
        target_parse(net_response_header(transfer->response, "location"), from, &error);
    gboolean is_proof = transfer->request.policy == NET_PROOF;
    if (!to)
        transfer_note(transfer, NET_BAD_REDIRECT,
                      N_("[bad_redirect] a redirect cannot be followed: %s"), error->message);
    else if (is_proof && !stays_with_owner(from, to))
        transfer_note(transfer, NET_BAD_REDIRECT,
                      N_("[redirect_away] a redirect leads away from %s"), from->host);
    else if (transfer->request.policy != NET_PROBE && from->is_tls && !to->is_tls)
        transfer_note(transfer, NET_BAD_REDIRECT,
                      N_("[redirect_to_http] a redirect leads from https to http"));
    else if (transfer->response->hops->len > NET_MAX_REDIRECTS)
        transfer_note(transfer, NET_TOO_MANY_REDIRECTS,
                      N_("[too_many_redirects] there were more than %d redirects"),
                      NET_MAX_REDIRECTS);
    else
        return g_steal_pointer(&to);
    return NULL;
}

static void on_hop_ended(NetTransfer *transfer);

static void follow(NetTransfer *transfer, Target *target)
{
    if (transfer->response->status == 303 && !text_equal(transfer->request.method, "HEAD")) {
        transfer->request.method = "GET";
        transfer->request.body = NULL;
    }
    hop_close(transfer);
    g_clear_pointer(&transfer->redirected, target_free);
    transfer->redirected = target;
    add_to_trail(transfer, target->url);
    hop_start(transfer, on_hop_ended);
}

static void on_hop_ended(NetTransfer *transfer)
{
    gboolean is_redirect =
        transfer->hop.head == HEAD_OF_REDIRECT && transfer->response->failure == NET_OK;
    Target *next = is_redirect ? redirect_target(transfer) : NULL;
    if (next)
        follow(transfer, next);
    else if (send_chunks(transfer))
        transfer->settle(transfer);
}

static void on_deadline(evutil_socket_t fd G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *data)
{
    NetTransfer *transfer = data;
    double seconds = transfer->request.timeout_seconds;
    gint64 lateness = g_get_monotonic_time() - transfer->deadline;
    gint64 whole = (gint64)(seconds * G_USEC_PER_SEC);
    gboolean is_congested = admission_is_congested(transfer->client);
    if ((lateness > STALLED_LOOP_MICROSECONDS || is_congested) && !transfer->reprieved) {
        transfer->reprieved = TRUE;
        transfer_set_deadline(transfer, is_congested ? whole : MIN(lateness, whole));
        return;
    }
    const char *host = transfer_target(transfer)->host;
    if (transfer->hop.lookup.queue)
        transfer_note(transfer, NET_DNS_FAILED,
                      N_("[dns_too_slow] DNS gave no answer for %s within %g s"), host, seconds);
    else
        transfer_note(transfer, NET_TIMEOUT,
                      transfer->response->status
                          ? N_("[reply_too_slow] %s did not finish its reply within %g s")
                          : N_("[no_answer] %s did not answer within %g s"),
                      host, seconds);
    on_hop_ended(transfer);
}

static gboolean has_line_break(const char *const *lines)
{
    for (; lines && *lines; lines++)
        if (strpbrk(*lines, "\r\n"))
            return TRUE;
    return FALSE;
}

static void begin(NetTransfer *transfer)
{
    const NetRequest *request = &transfer->request;
    g_autoptr(GError) error = NULL;
    transfer->first = target_parse(request->url, NULL, &error);
    add_to_trail(transfer, transfer->first ? transfer->first->url : "");
    if (!transfer->first)
        transfer_note(transfer, NET_BAD_URL, "%s", error->message);
    else if (has_line_break(request->headers) || has_line_break(request->secret_headers) ||
             strpbrk(request->method, " \r\n"))
        transfer_note(transfer, NET_LOCAL_FAULT, "a request header holds a line break");
    if (transfer->response->failure != NET_OK) {
        transfer_finish(transfer);
        return;
    }
    transfer_set_deadline(transfer, (gint64)(request->timeout_seconds * G_USEC_PER_SEC));
    hop_start(transfer, on_hop_ended);
}

static void on_step(evutil_socket_t fd G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *data)
{
    NetTransfer *transfer = data;
    if (transfer->first)
        send_chunks(transfer);
    else
        begin(transfer);
}

static void copy_request(NetTransfer *transfer, const NetRequest *given)
{
    NetRequest *request = &transfer->request;
    *request = *given;
    request->url = transfer->url = g_strdup(given->url ? given->url : "");
    const char *usual_method = given->body ? "POST" : "GET";
    request->method = transfer->method = g_strdup(given->method ? given->method : usual_method);
    transfer->headers = g_strdupv((GStrv)given->headers);
    request->headers = (const char *const *)transfer->headers;
    transfer->secret_headers = g_strdupv((GStrv)given->secret_headers);
    request->secret_headers = (const char *const *)transfer->secret_headers;
    if (given->body) {
        request->body_length = given->body_length ? given->body_length : strlen(given->body);
        request->body = transfer->body = g_memdup2(given->body, MAX(request->body_length, 1));
    }
    if (given->timeout_seconds <= 0)
        request->timeout_seconds = transfer->client->timeout_seconds;
    if (given->max_bytes == 0)
        request->max_bytes = NET_DEFAULT_MAX_BYTES;
}

NetTransfer *transfer_start(NetClient *client, const NetRequest *request, NetDoneFunc on_done,
                            gpointer data)
{
    NetTransfer *transfer = g_new(NetTransfer, 1);
    *transfer = (NetTransfer){
        .client = client,
        .link.data = transfer,
        .on_done = on_done,
        .data = data,
        .settle = transfer_finish,
        .response = net_response_new(),
        .step = evtimer_new(client->loop, on_step, transfer),
        .alarm = evtimer_new(client->loop, on_deadline, transfer),
        .unsent = request->on_chunk ? g_string_new(NULL) : NULL,
    };
    copy_request(transfer, request);
    admission_enter(transfer);
    return transfer;
}
