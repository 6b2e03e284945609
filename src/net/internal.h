/* What client.c (the loop), transfer.c (deadlines and redirects) and hop.c (one exchange) share. */
#pragma once

#include "net/client.h"
#include "net/guard.h"
#include "net/pool.h"
#include "net/resolver.h"
#include "net/target.h"

#include <openssl/x509.h>

#define POLICY_COUNT (NET_SOURCE + 1)

/* libcurl walks all of a multi handle's connections and names whenever a transfer ends. Spreading
 * hosts over many keeps thousands of stalled hosts from slowing the others. */
#define POOLS_PER_POLICY 64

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

    GQueue running, waiting; /* of NetTransfer */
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
typedef struct {
    Lookup lookup;
    Target *proxy;
    Pool *pool;
    CURL *easy;
    struct curl_slist *headers, *pinned;
    gint64 started;
    HeadState head;
    int socket_errno;
    size_t header_bytes, body_bytes, held_bytes;
} Hop;

struct NetTransfer {
    NetClient *client;
    GQueue *queue; /* the client's `running` or `waiting` */
    GList link;

    NetRequest request; /* its pointers are to the copies below */
    char *url, *method, *body;
    GStrv headers, secret_headers;
    NetDoneFunc on_done;
    gpointer data;

    Target *first, *redirected;
    Hop hop;
    NetResponse *response;
    gint64 deadline;
    gboolean reprieved; /* the deadline has been extended once */
    struct event *step, *alarm;

    GString *unsent; /* streamed bytes that on_chunk has not yet seen */
    gboolean head_sent, in_chunk_callback, cancelled;
};

static inline const Target *transfer_target(const NetTransfer *transfer)
{
    return transfer->redirected ? transfer->redirected : transfer->first;
}

/* The record of the hop in progress. */
static inline NetHop *transfer_trail_end(const NetTransfer *transfer)
{
    GArray *hops = transfer->response->hops;
    return &g_array_index(hops, NetHop, hops->len - 1);
}

/* client.c */
struct timeval timeval_of(gint64 microseconds);

/* transfer.c. The first failure noted stands. */
void transfer_note(NetTransfer *transfer, NetFailure failure, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void transfer_hop_ended(NetTransfer *transfer); /* may free the transfer */

/* hop.c */
void hop_start(NetTransfer *transfer); /* may free the transfer */
void hop_close(NetTransfer *transfer);

/* reply.c: libcurl's callbacks for what arrives, and its verdict in our terms. */
size_t reply_take_header(char *line, size_t size, size_t length, void *transfer);
size_t reply_take_body(char *bytes, size_t size, size_t length, void *transfer);
void reply_note_result(NetTransfer *transfer, CURLcode result);
