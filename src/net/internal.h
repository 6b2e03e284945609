/* What the files behind client.h share. Each calls only those that are declared before it here. */
#pragma once

#include "base/message.h"
#include "net/client.h"
#include "net/guard.h"
#include "net/pacer.h"
#include "net/pool.h"
#include "net/resolver.h"
#include "net/target.h"

#include <openssl/x509.h>

#define POLICY_COUNT (NET_SOURCE + 1)

/* libcurl walks all of a multi handle's connections and names whenever a transfer ends. Spreading
 * hosts over many keeps thousands of stalled hosts from slowing the others. */
#define POOLS_PER_POLICY 64

/* What is known of our own network. */
typedef struct {
    GStrv urls; /* empty for the defaults */
    guint open_requests;
    gboolean is_up;
    gint64 known_until;
} Control;

typedef struct Hop Hop;
typedef void (*TransferFunc)(NetTransfer *transfer); /* may free the transfer */

typedef struct {
    GQueue handshakes; /* of NetTransfer, oldest first */
    guint limit;
    struct event *event;
    int *kept_socket; /* while one is being parked: takes its socket in place of close() */
    void (*drop_exchange)(Hop *hop);
    TransferFunc resume;
} Parking;

struct NetClient {
    struct event_base *loop;
    Guard *guard;
    Resolver *resolver;
    Pool *pools[POLICY_COUNT][POOLS_PER_POLICY]; /* made on first use */
    char *ca_file;
    X509_STORE *authorities; /* read on first use */
    char *proxy_url;
    GStrv unproxied;
    char *user_agent;
    double timeout_seconds;
    guint max_transfers;

    /* Of NetTransfer. One that is doubting has failed, and awaits the control URLs. */
    GQueue waiting, running, doubting;
    struct event *admission;
    gboolean has_vacancy;  /* the next transfer to start follows one that has just ended */
    double deadline_share; /* that recent replies have used */
    gint64 congested_until;
    Pacer *pacer;
    Control control;
    Parking parking;
    GQueue timers;
    size_t probe_bytes; /* held by the bodies of probes in flight */

    GAsyncQueue *posts;
    int post_fd;
    struct event *post_watch, *alarm;
};

typedef enum {
    HEAD_AWAITED,
    HEAD_OF_REDIRECT,
    HEAD_OF_REPLY,
} HeadState;

/* The exchange in progress. It is zeroed between hops. */
struct Hop {
    TransferFunc on_ended;
    Lookup lookup;
    Turn turn;
    Address address; /* one that the guard allowed; its length is 0 until then */
    Target *proxy;
    Pool *pool;
    CURL *easy;
    struct curl_slist *headers, *pinned;
    GList handshake;      /* has data while it is in the parking's queue */
    struct event *parked; /* watches the socket, and owns it */
    gboolean was_parked;
    gint64 started;
    HeadState head;
    int socket_errno;
    size_t header_bytes, body_bytes, held_bytes;
};

struct NetTransfer {
    NetClient *client;
    GQueue *queue; /* one of the client's three */
    GList link;

    NetRequest request; /* its pointers are to the copies below */
    char *url, *method, *body;
    GStrv headers, secret_headers;
    NetDoneFunc on_done;
    gpointer data;
    TransferFunc settle; /* after the last hop: finishes it, now or later */

    Target *first, *redirected;
    Hop hop;
    NetResponse *response;
    gint64 deadline, time_left; /* the second while the deadline is stopped */
    gboolean reprieved;         /* the deadline has been extended once */
    struct event *step, *alarm;

    GString *unsent; /* streamed bytes that on_chunk has not yet seen */
    gboolean head_sent, in_chunk_callback, cancelled;
};

static inline const Target *transfer_target(const NetTransfer *transfer)
{
    return transfer->redirected ? transfer->redirected : transfer->first;
}

/* The host that the socket goes to. */
static inline const Target *transfer_peer(const NetTransfer *transfer)
{
    return transfer->hop.proxy ? transfer->hop.proxy : transfer_target(transfer);
}

/* The record of the hop in progress. */
static inline NetHop *transfer_trail_end(const NetTransfer *transfer)
{
    GArray *hops = transfer->response->hops;
    return &g_array_index(hops, NetHop, hops->len - 1);
}

/* transfer_state.c. The first failure noted stands. The format is that of message_new(). */
void transfer_note(NetTransfer *transfer, NetFailure failure, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void transfer_set_deadline(NetTransfer *transfer, gint64 microseconds);
void transfer_stop_clock(NetTransfer *transfer);
void transfer_resume_clock(NetTransfer *transfer);

/* admission.c */
void admission_enter(NetTransfer *transfer);
void admission_move(NetTransfer *transfer, GQueue *queue); /* to none if NULL */
void admission_note_reply(const NetTransfer *transfer);
gboolean admission_is_congested(const NetClient *client);
void admission_tick(evutil_socket_t fd, short what, void *data);

/* reply.c: libcurl's callbacks for what arrives (`data` is the transfer), and its verdict. */
size_t reply_take_header(char *line, size_t size, size_t length, void *data);
size_t reply_take_body(char *bytes, size_t size, size_t length, void *data);
void reply_note_result(NetTransfer *transfer, CURLcode result);

/* parking.c */
void parking_init(Parking *parking, struct event_base *loop, guint limit,
                  void (*drop_exchange)(Hop *hop), TransferFunc resume);
void parking_prepare(NetTransfer *transfer);
void parking_note_handshake(NetTransfer *transfer);
void parking_leave(NetTransfer *transfer);

/* hop.c */
void hop_start(NetTransfer *transfer, TransferFunc on_ended); /* may call it at once */
void hop_resume(NetTransfer *transfer); /* after a wait with the clock stopped; likewise */
void hop_drop_exchange(Hop *hop);
void hop_close(NetTransfer *transfer);

/* transfer.c */
NetTransfer *transfer_start(NetClient *client, const NetRequest *request, NetDoneFunc on_done,
                            gpointer data);
void transfer_finish(NetTransfer *transfer); /* calls back, and frees it */

/* control.c: finishes a transfer, at once unless its silence must first be confirmed. */
void control_settle(NetTransfer *transfer);
