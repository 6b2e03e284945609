/* The only outbound HTTP client. A client belongs to one thread, and does its work while that
 * thread is in net_wait or net_fetch. Callbacks run there too. They may start and cancel any
 * transfer or timer, but must not run the loop or free the client. */
#pragma once

#include "net/response.h"
#include "settings/settings.h"

#define NET_MAX_REDIRECTS 5
#define NET_DEFAULT_MAX_BYTES ((size_t)2 << 20)

typedef struct NetClient NetClient;
typedef struct NetTransfer NetTransfer;
typedef struct NetTimer NetTimer;

/* Policies share no connection. The address guard applies to all three. */
typedef enum {
    NET_PROBE,  /* a stranger's URL */
    NET_PROOF,  /* domain control: no redirect may leave the host and port, or drop TLS */
    NET_SOURCE, /* a configured service: goes through net.proxy when that is set */
} NetPolicy;

/* Called once the last hop's headers have come, with `length` 0, and then for each piece of its
 * body, which is not kept in the response. FALSE ends the transfer, as NET_OK. */
typedef gboolean (*NetChunkFunc)(const NetResponse *response, const char *bytes, size_t length,
                                 gpointer data);

/* Called once, and never before net_start has returned. The transfer's handle is already invalid.
 * The response is borrowed: ref it to keep it. */
typedef void (*NetDoneFunc)(NetResponse *response, gpointer data);

/* Everything is copied by net_start. Only `url` is needed. */
typedef struct {
    NetPolicy policy;
    const char *url;
    const char *method;                /* GET by default, or POST when there is a body */
    const char *const *headers;        /* NULL-ended, each "Name: value" */
    const char *const *secret_headers; /* the same, but sent only to the origin of `url` */
    const char *body;
    size_t body_length;     /* 0 takes the length of `body` as text */
    double timeout_seconds; /* for all hops together; net.timeout_seconds by default */
    size_t max_bytes;       /* decompressed, streamed or not; NET_DEFAULT_MAX_BYTES by default */
    gboolean no_redirects;  /* a 3xx is the reply. Otherwise 303 turns into GET, while 301, 302,
                               307 and 308 repeat the method and body */
    gboolean is_last;       /* nothing more will be asked of this host: close the connection */
    NetChunkFunc on_chunk;

    /* For unattended probes. */
    gboolean is_paced;       /* each hop waits its turn at its server, with the deadline stopped */
    gboolean doubts_silence; /* no reply is NET_LOCAL_FAULT unless a control URL answers */
} NetRequest;

/* Needs no data folder. Offline, it makes no DNS query and opens only addresses in net.allow. */
NetClient *net_client_new(const Settings *settings, gboolean offline);

/* Drops the transfers and timers that remain, without calling them back. */
void net_client_free(NetClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NetClient, net_client_free)

/* Every failure, a bad URL included, arrives through `on_done`. Transfers beyond
 * net.max_transfers wait their turn, and their deadline starts with it. */
NetTransfer *net_start(NetClient *client, const NetRequest *request, NetDoneFunc on_done,
                       gpointer data);

/* Ends a transfer that is not yet done. None of its callbacks is called afterwards. */
void net_cancel(NetTransfer *transfer);

/* Runs the loop until this request, which must not stream, is done. Never NULL. The caller unrefs.
 */
NetResponse *net_fetch(NetClient *client, const NetRequest *request);

typedef void (*NetCallFunc)(gpointer data);

/* Calls `call` once, after `seconds`. The handle is invalid from then on. */
NetTimer *net_timer_start(NetClient *client, double seconds, NetCallFunc call, gpointer data);
void net_timer_cancel(NetTimer *timer);

/* A timer that fires early once the descriptor is ready. Cancel it before closing that. */
NetTimer *net_watch(NetClient *client, int descriptor, gboolean or_writable, double seconds,
                    NetCallFunc call, gpointer data);

/* Has the client's thread call `call`, waking it if need be. Any thread may call this. */
void net_post(NetClient *client, NetCallFunc call, gpointer data);

/* Transfers that have not yet begun. A caller with many can add more whenever these run low. */
guint net_backlog(const NetClient *client);

/* One turn of the loop: waits at most `seconds` for something to happen, even if nothing is
 * pending, and handles it. */
void net_wait(NetClient *client, double seconds);
