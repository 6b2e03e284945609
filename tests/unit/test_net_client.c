#include "net/client.h"
#include "support/wire.h"

#include <gio/gio.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define HOME "127.0.0.1"

typedef struct {
    Wire *wire;
    Settings *settings;
    NetClient *client;
    NetResponse *response; /* the latest */
    NetTransfer *transfer;
    GString *log;
} Fixture;

static void configure(Fixture *f, const char *key, const char *value, gboolean offline)
{
    g_assert_true(settings_set(f->settings, key, value, NULL));
    g_clear_pointer(&f->client, net_client_free);
    f->client = net_client_new(f->settings, offline);
}

static void set_up(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    *f = (Fixture){.wire = wire_new(), .settings = settings_new(), .log = g_string_new(NULL)};
    configure(f, "net.allow", HOME, TRUE);
    wire_text(f->wire, "/", "home");
}

static void tear_down(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    net_client_free(f->client);
    wire_free(f->wire);
    settings_unref(f->settings);
    g_clear_pointer(&f->response, net_response_unref);
    g_string_free(f->log, TRUE);
}

#define URL(path) wire_url(f->wire, HOME, path)
#define EXPECT(failure, ...) expect_fetch(f, failure, &(NetRequest){__VA_ARGS__})
#define SCENARIO(name) static void name(Fixture *f, gconstpointer unused G_GNUC_UNUSED)

static void expect_fetch(Fixture *f, NetFailure failure, const NetRequest *request)
{
    g_clear_pointer(&f->response, net_response_unref);
    f->response = net_fetch(f->client, request);
    g_assert_cmpstr(net_failure_name(f->response->failure), ==, net_failure_name(failure));
    g_assert_true((failure == NET_OK) == (f->response->message == NULL));
}

static void log_done(NetResponse *response, gpointer data)
{
    Fixture *f = data;
    g_string_append_printf(f->log, "[%s %s]", net_failure_name(response->failure),
                           response->body->str);
}

SCENARIO(headers_and_bodies_go_both_ways)
{
    wire_reply(f->wire, "/put",
               "HTTP/1.1 103 Hints\r\nLink: early\r\n\r\n"
               "HTTP/1.1 404 No\r\nLink:a \r\nLINK: b\r\nContent-Length: 4\r\n\r\ngone");
    EXPECT(NET_OK, .url = URL("/put"), .method = "PUT", .body = "sent",
           .headers = (const char *[]){"X-Kind: test", NULL});
    g_assert_true(g_pattern_match_simple("PUT /put *X-Kind: test*sent", wire_request(f->wire, 0)));
    g_autofree char *links = net_response_header_list(f->response, "Link");
    g_assert_cmpstr(links, ==, "a, b");
    g_assert_cmpint(f->response->status, ==, 404);
    g_assert_cmpstr(f->response->body->str, ==, "gone");
}

SCENARIO(policies_share_no_connection)
{
    EXPECT(NET_OK, .url = URL("/"));
    EXPECT(NET_OK, .url = URL("/"));
    g_assert_cmpuint(wire_connections(f->wire), ==, 1);
    EXPECT(NET_OK, .url = URL("/"), .policy = NET_SOURCE);
    g_assert_cmpuint(wire_connections(f->wire), ==, 2);
}

SCENARIO(secrets_stay_with_their_origin)
{
    wire_redirect(f->wire, "/a", 307, "b");
    wire_redirect(f->wire, "/b", 303, wire_url(f->wire, "other.localhost", "/"));
    EXPECT(NET_OK, .url = URL("/a"), .body = "sent", .policy = NET_SOURCE,
           .secret_headers = (const char *[]){"X-Key: secret", NULL});
    g_assert_true(g_pattern_match_simple("POST /b *secret*sent", wire_request(f->wire, 1)));
    g_assert_true(g_str_has_prefix(wire_request(f->wire, 2), "GET / "));
    g_assert_null(strstr(wire_request(f->wire, 2), "secret"));
    g_assert_cmpuint(f->response->hops->len, ==, 3);
    g_assert_cmpstr(f->response->body->str, ==, "home");
}

SCENARIO(redirects_have_limits)
{
    wire_redirect(f->wire, "/loop", 302, "/loop");
    wire_redirect(f->wire, "/away", 302, wire_url(f->wire, "localhost", "/"));
    wire_redirect(f->wire, "/ftp", 302, "ftp://" HOME "/");
    EXPECT(NET_TOO_MANY_REDIRECTS, .url = URL("/loop"));
    g_assert_cmpuint(f->response->hops->len, ==, NET_MAX_REDIRECTS + 1);
    EXPECT(NET_OK, .url = URL("/loop"), .no_redirects = TRUE);
    g_assert_cmpint(f->response->status, ==, 302);
    EXPECT(NET_OK, .url = URL("/away"));
    EXPECT(NET_BAD_REDIRECT, .url = URL("/away"), .policy = NET_PROOF);
    EXPECT(NET_BAD_REDIRECT, .url = URL("/ftp"));
    g_autoptr(Wire) neighbour = wire_new();
    wire_redirect(f->wire, "/port", 302, wire_url(neighbour, HOME, "/"));
    EXPECT(NET_BAD_REDIRECT, .url = URL("/port"), .policy = NET_PROOF);
}

SCENARIO(each_failure_has_its_kind)
{
    wire_reply(f->wire, "/cut",
               "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 9\r\n\r\na");
    wire_reply(f->wire, "/junk", "220 Connection: close\r\n");
    EXPECT(NET_TOO_LARGE, .url = URL("/"), .max_bytes = 3);
    g_assert_cmpstr(f->response->body->str, ==, "hom");
    EXPECT(NET_OK, .url = URL("/"), .max_bytes = 4);
    EXPECT(NET_CUT_OFF, .url = URL("/cut"));
    g_assert_cmpint(f->response->status, ==, 200);
    EXPECT(NET_CUT_OFF, .url = URL("/junk"));
    EXPECT(NET_TIMEOUT, .url = URL("/stall"), .timeout_seconds = 0.05);
    EXPECT(NET_BAD_URL, .url = "nonsense");
    EXPECT(NET_OFFLINE, .url = "http://needs-dns.test/");
    EXPECT(NET_LOCAL_FAULT, .url = URL("/"), .headers = (const char *[]){"A: b\r\nC: d", NULL});
}

SCENARIO(a_guarded_server_sees_no_connection)
{
    configure(f, "net.allow", "", TRUE);
    EXPECT(NET_GUARDED, .url = URL("/"));
    EXPECT(NET_GUARDED, .url = wire_url(f->wire, "localhost", "/"), .policy = NET_SOURCE);
    g_assert_null(strstr(f->response->message, HOME));
    g_assert_cmpuint(wire_connections(f->wire), ==, 0);
}

SCENARIO(only_sources_use_the_proxy)
{
    g_autoptr(Wire) proxy = wire_new();
    const char *url = wire_url(f->wire, "api.localhost", "/");
    wire_text(proxy, url, "proxied");
    configure(f, "net.proxy", wire_url(proxy, "localhost", ""), TRUE);
    EXPECT(NET_OK, .url = url, .policy = NET_SOURCE);
    g_assert_cmpstr(f->response->body->str, ==, "proxied");
    EXPECT(NET_OK, .url = url);
    g_assert_cmpstr(f->response->body->str, ==, "home");
    configure(f, "net.no_proxy", ".localhost", TRUE);
    EXPECT(NET_OK, .url = url, .policy = NET_SOURCE);
    g_assert_cmpstr(f->response->body->str, ==, "home");
}

static void cancel_stream(NetResponse *response, gpointer data)
{
    log_done(response, data);
    net_cancel(((Fixture *)data)->transfer);
}

static gboolean fetch_meanwhile(const NetResponse *response, const char *bytes, size_t length,
                                gpointer data)
{
    Fixture *f = data;
    g_string_append_printf(f->log, "(%d %.*s)", response->status, (int)length, bytes);
    if (length > 0)
        net_start(f->client, &(NetRequest){.url = URL("/")}, cancel_stream, f);
    return TRUE;
}

static gboolean stop_at_once(const NetResponse *response G_GNUC_UNUSED,
                             const char *bytes G_GNUC_UNUSED, size_t length,
                             gpointer data G_GNUC_UNUSED)
{
    return length == 0;
}

SCENARIO(a_stream_stays_open_until_it_is_ended)
{
    wire_reply(f->wire, "/events", "HTTP/1.1 200 OK\r\n\r\nevent");
    NetRequest request = {.url = URL("/events"), .on_chunk = fetch_meanwhile};
    f->transfer = net_start(f->client, &request, log_done, f);
    run_until_idle(f->client);
    request.on_chunk = stop_at_once;
    net_start(f->client, &request, log_done, f);
    run_until_idle(f->client);
    g_assert_cmpstr(f->log->str, ==, "(200 )(200 event)[ok home][ok ]");
}

SCENARIO(transfers_beyond_the_limit_wait_their_turn)
{
    configure(f, "net.max_transfers", "1", TRUE);
    net_start(f->client, &(NetRequest){.url = URL("/stall"), .timeout_seconds = 0.05}, log_done, f);
    net_cancel(net_start(f->client, &(NetRequest){.url = URL("/")}, log_done, f));
    net_start(f->client, &(NetRequest){.url = URL("/")}, log_done, f);
    run_until_idle(f->client);
    g_assert_cmpstr(f->log->str, ==, "[timeout ][ok home]");
}

SCENARIO(time_that_we_lose_is_given_back)
{
    net_start(f->client, &(NetRequest){.url = URL("/"), .timeout_seconds = 0.5}, log_done, f);
    net_wait(f->client, 0);
    g_usleep(G_USEC_PER_SEC);
    run_until_idle(f->client);
    g_assert_cmpstr(f->log->str, ==, "[ok home]");
}

static void log_call(gpointer data)
{
    g_string_append(((Fixture *)data)->log, "called ");
}

static gpointer post_call(gpointer data)
{
    net_post(((Fixture *)data)->client, log_call, data);
    return NULL;
}

SCENARIO(timers_and_posts_run_on_the_loop)
{
    net_timer_cancel(net_timer_start(f->client, 0, log_call, f));
    net_timer_start(f->client, 0.01, log_call, f);
    run_until_idle(f->client);
    g_thread_join(g_thread_new("poster", post_call, f));
    net_wait(f->client, 60);
    g_assert_cmpstr(f->log->str, ==, "called called ");
}

/* Says that "here" is at 127.0.0.1, ignores "mute", refuses "shut", and knows no other name. A
 * one-byte datagram ends it. */
static gpointer serve_dns(gpointer socket)
{
    static const char record[] = "\xc0\x0c\0\1\0\1\0\0\0\x3c\0\4\x7f\0\0\1";
    for (;;) {
        char packet[600];
        g_autoptr(GSocketAddress) from = NULL;
        gssize length = g_socket_receive_from(socket, &from, packet, 512, NULL, NULL);
        if (length <= 1)
            return NULL;
        gboolean is_known = memmem(packet, (size_t)length, "here", 4) != NULL;
        packet[2] = (char)0x81;
        packet[3] = (char)(is_known                                    ? 0x80
                           : memmem(packet, (size_t)length, "shut", 4) ? 0x85
                                                                       : 0x83);
        if (is_known && packet[length - 3] == 1) {
            packet[7] = 1;
            memcpy(packet + length, record, sizeof record);
            length += (gssize)sizeof record - 1;
        }
        if (!memmem(packet, (size_t)length, "mute", 4))
            g_socket_send_to(socket, from, packet, (gsize)length, NULL, NULL);
    }
}

SCENARIO(names_are_found_in_dns_and_then_guarded)
{
    g_autoptr(GSocket) dns = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_DATAGRAM, 0, NULL);
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string(HOME, 0);
    g_assert_true(g_socket_bind(dns, any_port, FALSE, NULL));
    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(dns, NULL);
    g_autofree char *server = g_socket_connectable_to_string(G_SOCKET_CONNECTABLE(bound));
    GThread *thread = g_thread_new("dns", serve_dns, dns);

    configure(f, "net.dns_servers", server, FALSE);
    EXPECT(NET_DNS_FAILED, .url = wire_url(f->wire, "mute.test", "/"), .timeout_seconds = 0.05);
    EXPECT(NET_OK, .url = wire_url(f->wire, "here.test", "/"));
    EXPECT(NET_NO_SUCH_HOST, .url = wire_url(f->wire, "gone.test", "/"));
    configure(f, "net.allow", "", FALSE);
    EXPECT(NET_GUARDED, .url = wire_url(f->wire, "here.test", "/"));

    /* A failing name server is the request's to report, and not the library's. */
    FILE *log = tmpfile();
    int usual = dup(STDERR_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    EXPECT(NET_DNS_FAILED, .url = wire_url(f->wire, "shut.test", "/"), .timeout_seconds = 0.5);
    dup2(usual, STDERR_FILENO);
    g_assert_cmpint(lseek(fileno(log), 0, SEEK_END), ==, 0);
    close(usual);
    fclose(log);

    g_socket_send_to(dns, bound, "", 1, NULL, NULL);
    g_thread_join(thread);
}

#define ADD(name) g_test_add("/net/" #name, Fixture, NULL, set_up, name, tear_down)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD(headers_and_bodies_go_both_ways);
    ADD(policies_share_no_connection);
    ADD(secrets_stay_with_their_origin);
    ADD(redirects_have_limits);
    ADD(each_failure_has_its_kind);
    ADD(a_guarded_server_sees_no_connection);
    ADD(only_sources_use_the_proxy);
    ADD(a_stream_stays_open_until_it_is_ended);
    ADD(transfers_beyond_the_limit_wait_their_turn);
    ADD(time_that_we_lose_is_given_back);
    ADD(timers_and_posts_run_on_the_loop);
    ADD(names_are_found_in_dns_and_then_guarded);
    return g_test_run();
}
