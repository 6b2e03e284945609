/* One exchange with one host: find its addresses, pass them through the guard, and set libcurl to
 * connect to those and no others. */
#include "base/text.h"
#include "net/internal.h"

#include <errno.h>
#include <netinet/in.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <string.h>

/* Reasons are published, so they do not tell a stranger where an internal name leads. */
static void note_refusal(NetTransfer *transfer, GuardVerdict verdict)
{
    const Target *peer = transfer_peer(transfer);
    if (verdict == GUARD_OFFLINE)
        transfer_note(transfer, NET_OFFLINE,
                      N_("[offline_connection] Assay is offline, so it did not connect to %s"),
                      peer->host);
    else
        transfer_note(transfer, transfer->hop.proxy ? NET_LOCAL_FAULT : NET_GUARDED,
                      peer->is_literal ? N_("[private_address] %s%s is a private or reserved "
                                            "address that is not in net.allow")
                                       : N_("[private_host] %s%s has a private or reserved address "
                                            "that is not in net.allow"),
                      transfer->hop.proxy ? N_("the proxy ") : "", peer->host);
}

/* The addresses were judged already. This is the check that no difference between our reading of
 * a URL and libcurl's can get past. */
static curl_socket_t open_socket(void *data, curlsocktype purpose G_GNUC_UNUSED,
                                 struct curl_sockaddr *peer)
{
    NetTransfer *transfer = data;
    Address address = {.length = peer->family == AF_INET6 ? 16 : 4};
    size_t offset = peer->family == AF_INET6 ? offsetof(struct sockaddr_in6, sin6_addr)
                                             : offsetof(struct sockaddr_in, sin_addr);
    memcpy(address.bytes, (const char *)peer + offsetof(struct curl_sockaddr, addr) + offset,
           address.length);
    GuardVerdict verdict = guard_judge(transfer->client->guard, &address);
    if (verdict != GUARD_OPEN) {
        note_refusal(transfer, verdict);
        return CURL_SOCKET_BAD;
    }
    curl_socket_t fd = socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
    if (fd < 0)
        transfer->hop.socket_errno = errno;
    return fd;
}

static int forbid_lookup(void *resolver G_GNUC_UNUSED, void *reserved G_GNUC_UNUSED,
                         void *data G_GNUC_UNUSED)
{
    return 1;
}

/* One store serves every connection; libcurl would parse the file again for each pool. */
static gboolean load_authorities(NetClient *client)
{
    if (client->authorities)
        return TRUE;
    const char *path =
        client->ca_file ? client->ca_file : curl_version_info(CURLVERSION_NOW)->cainfo;
    client->authorities = X509_STORE_new();
    X509_STORE_set_flags(client->authorities, X509_V_FLAG_PARTIAL_CHAIN);
    if (path ? X509_STORE_load_file(client->authorities, path)
             : X509_STORE_set_default_paths(client->authorities))
        return TRUE;
    ERR_clear_error();
    g_clear_pointer(&client->authorities, X509_STORE_free);
    return FALSE;
}

static CURLcode prepare_tls(CURL *easy G_GNUC_UNUSED, void *context, void *data)
{
    NetTransfer *transfer = data;
    parking_note_handshake(transfer);
    SSL_CTX_set1_cert_store(context, transfer->client->authorities);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    /* Some systems put P-384 first, which doubles a handshake's cost. Where X25519 is not
     * available, the system's list stays. */
    if (!SSL_CTX_set1_groups_list(context, "X25519:P-256:P-384:P-521"))
        ERR_clear_error();
    return CURLE_OK;
}

static void set_tls_options(NetTransfer *transfer, CURL *easy)
{
    curl_easy_setopt(easy, CURLOPT_CAINFO, NULL);
    curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
    curl_easy_setopt(easy, CURLOPT_SSL_CTX_FUNCTION, prepare_tls);
    curl_easy_setopt(easy, CURLOPT_SSL_CTX_DATA, transfer);
    parking_prepare(transfer);
    curl_easy_setopt(easy, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    /* A resumed session would skip the certificate, which may have expired since. */
    curl_easy_setopt(easy, CURLOPT_SSL_SESSIONID_CACHE, 0L);
}

static void add_headers(Hop *hop, const char *const *headers)
{
    for (; headers && *headers; headers++)
        hop->headers = curl_slist_append(hop->headers, *headers);
}

static void set_message_options(NetTransfer *transfer, CURL *easy)
{
    const NetRequest *request = &transfer->request;
    Hop *hop = &transfer->hop;
    add_headers(hop, request->headers);
    if (target_same_origin(transfer->first, transfer_target(transfer)))
        add_headers(hop, request->secret_headers);
    if (request->body || text_equal(request->method, "POST")) {
        hop->headers = curl_slist_append(hop->headers, "Expect:");
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE,
                         (curl_off_t)(request->body ? request->body_length : 0));
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body ? request->body : "");
    }
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    if (text_equal(request->method, "HEAD"))
        curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, hop->headers);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, transfer->client->user_agent);
    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, reply_take_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, reply_take_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
}

static void set_connection_options(NetTransfer *transfer, CURL *easy)
{
    const Hop *hop = &transfer->hop;
    curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(easy, CURLOPT_CURLU, transfer_target(transfer)->parts);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_FORBID_REUSE, (long)transfer->request.is_last);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer);
    /* Both are always set, so that the environment's are ignored. */
    curl_easy_setopt(easy, CURLOPT_PROXY, hop->proxy ? hop->proxy->url : "");
    curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
    if (hop->proxy) {
        curl_easy_setopt(easy, CURLOPT_PROXYPORT, (long)hop->proxy->port);
        curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    }
    if (hop->pinned) {
        curl_easy_setopt(easy, CURLOPT_RESOLVE, hop->pinned);
        curl_easy_setopt(easy, CURLOPT_RESOLVER_START_FUNCTION, forbid_lookup);
    }
}

static void on_exchange_done(gpointer data, CURLcode result)
{
    NetTransfer *transfer = data;
    reply_note_result(transfer, result);
    transfer->hop.on_ended(transfer);
}

static Pool *pool_for(const NetTransfer *transfer)
{
    NetClient *client = transfer->client;
    guint index = g_str_hash(transfer_peer(transfer)->host) % POOLS_PER_POLICY;
    Pool **pool = &client->pools[transfer->request.policy][index];
    if (!*pool)
        *pool = pool_new(client->loop, on_exchange_done);
    return *pool;
}

static gboolean start_exchange(NetTransfer *transfer)
{
    Hop *hop = &transfer->hop;
    gboolean uses_tls = transfer_target(transfer)->is_tls || transfer_peer(transfer)->is_tls;
    if (uses_tls && !load_authorities(transfer->client)) {
        transfer_note(transfer, NET_LOCAL_FAULT,
                      "no certificate authority could be read; check net.ca_file");
        return FALSE;
    }
    Pool *pool = pool_for(transfer);
    hop->easy = curl_easy_init();
    if (hop->easy) {
        set_connection_options(transfer, hop->easy);
        set_message_options(transfer, hop->easy);
        if (uses_tls)
            set_tls_options(transfer, hop->easy);
    }
    if (hop->easy && pool_add(pool, hop->easy))
        hop->pool = pool;
    else
        transfer_note(transfer, NET_LOCAL_FAULT, "libcurl could not start the request");
    return hop->pool != NULL;
}

/* Gives libcurl the addresses that the guard allows, so that it makes no look-up of its own. */
static gboolean pin_addresses(NetTransfer *transfer, const Address *addresses, guint count)
{
    const Target *peer = transfer_peer(transfer);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        if (guard_judge(transfer->client->guard, &addresses[i]) != GUARD_OPEN)
            continue;
        /* DNS shuffles its answers, so the least stands for the server. */
        Address *least = &transfer->hop.address;
        if (least->length == 0 || memcmp(&addresses[i], least, sizeof *least) < 0)
            *least = addresses[i];
        /* IPv6 goes first, so that where it has no route the error kept is that of IPv4. */
        g_autofree char *item = g_strconcat(address_text(&addresses[i]).text, ",", NULL);
        g_string_insert(list, addresses[i].length == 16 ? 0 : -1, item);
    }
    if (list->len == 0) {
        note_refusal(transfer, guard_judge(transfer->client->guard, addresses));
        return FALSE;
    }
    NetHop *record = transfer_trail_end(transfer);
    g_strlcpy(record->address, address_text(&transfer->hop.address).text, sizeof record->address);
    if (!peer->is_literal) {
        g_autofree char *entry =
            g_strdup_printf("+%s:%d:%.*s", peer->host, peer->port, (int)list->len - 1, list->str);
        transfer->hop.pinned = curl_slist_append(NULL, entry);
    }
    return TRUE;
}

void hop_resume(NetTransfer *transfer)
{
    transfer->hop.started = g_get_monotonic_time();
    transfer_resume_clock(transfer);
    if (!start_exchange(transfer))
        transfer->hop.on_ended(transfer);
}

static void on_turn(gpointer transfer)
{
    hop_resume(transfer);
}

/* Whether the hop has joined the queue for its server, and so goes on in on_turn(). */
static gboolean must_wait(NetTransfer *transfer)
{
    Hop *hop = &transfer->hop;
    hop->turn = (Turn){on_turn, transfer};
    if (!transfer->request.is_paced || pacer_enter(transfer->client->pacer, &hop->address,
                                                   transfer_peer(transfer)->port, &hop->turn))
        return FALSE;
    transfer_stop_clock(transfer);
    return TRUE;
}

static void connect_to(NetTransfer *transfer, const Address *addresses, guint count)
{
    if (!pin_addresses(transfer, addresses, count) ||
        (!must_wait(transfer) && !start_exchange(transfer)))
        transfer->hop.on_ended(transfer);
}

static void on_resolved(NetFailure failure, const GArray *addresses, gpointer data)
{
    NetTransfer *transfer = data;
    const char *host = transfer_peer(transfer)->host;
    if (failure == NET_OK) {
        connect_to(transfer, &g_array_index(addresses, Address, 0), addresses->len);
        return;
    }
    if (failure == NET_OFFLINE)
        transfer_note(transfer, failure,
                      N_("[offline_lookup] Assay is offline, so it did not look up %s"), host);
    else if (failure == NET_LOCAL_FAULT)
        transfer_note(transfer, failure, N_("[no_dns_server] there is no DNS server to ask for %s"),
                      host);
    else if (transfer->hop.proxy)
        transfer_note(transfer, NET_LOCAL_FAULT,
                      N_("[no_proxy_address] the proxy %s was not found in DNS"), host);
    else if (failure == NET_NO_SUCH_HOST)
        transfer_note(transfer, failure, N_("[no_address] %s has no address in DNS"), host);
    else
        transfer_note(transfer, failure, N_("[no_dns_answer] DNS gave no answer for %s"), host);
    transfer->hop.on_ended(transfer);
}

static gboolean needs_proxy(const NetTransfer *transfer)
{
    if (transfer->request.policy != NET_SOURCE || !transfer->client->proxy_url)
        return FALSE;
    g_autofree char *dotted = g_strconcat(".", transfer_target(transfer)->host, NULL);
    for (char **name = transfer->client->unproxied; *name; name++) {
        g_autofree char *lower = g_ascii_strdown(*name + strspn(*name, "*."), -1);
        g_autofree char *suffix = g_strconcat(".", lower, NULL);
        if (g_str_has_suffix(dotted, suffix))
            return FALSE;
    }
    return TRUE;
}

void hop_start(NetTransfer *transfer, TransferFunc on_ended)
{
    Hop *hop = &transfer->hop;
    hop->on_ended = on_ended;
    hop->started = g_get_monotonic_time();
    g_autoptr(GError) error = NULL;
    if (needs_proxy(transfer))
        hop->proxy = target_parse(transfer->client->proxy_url, NULL, &error);
    const Target *peer = transfer_peer(transfer);
    if (error) {
        transfer_note(transfer, NET_LOCAL_FAULT, "net.proxy: %s", error->message);
        transfer->hop.on_ended(transfer);
    } else if (peer->is_literal) {
        connect_to(transfer, &peer->address, 1);
    } else {
        hop->lookup = (Lookup){on_resolved, transfer};
        resolver_find(transfer->client->resolver, peer->host, &hop->lookup);
    }
}

void hop_drop_exchange(Hop *hop)
{
    if (hop->pool)
        pool_remove(g_steal_pointer(&hop->pool), hop->easy);
    g_clear_pointer(&hop->easy, curl_easy_cleanup);
    g_clear_pointer(&hop->headers, curl_slist_free_all);
}

void hop_close(NetTransfer *transfer)
{
    Hop *hop = &transfer->hop;
    if (hop->started)
        transfer_trail_end(transfer)->milliseconds =
            (int)((g_get_monotonic_time() - hop->started) / 1000);
    lookup_cancel(&hop->lookup);
    pacer_leave(&hop->turn);
    parking_leave(transfer);
    hop_drop_exchange(hop);
    curl_slist_free_all(hop->pinned);
    g_clear_pointer(&hop->proxy, target_free);
    transfer->client->probe_bytes -= hop->held_bytes;
    *hop = (Hop){0};
}
