#include "wire.h"

#include "net/internal.h"

#include <gio/gio.h>
#include <string.h>

struct Wire {
    GSocket *listener;
    guint16 port;
    GCancellable *stop;
    GThread *acceptor;
    GMutex lock;
    GHashTable *replies;
    GPtrArray *requests, *urls, *threads;
};

typedef struct {
    Wire *wire;
    GSocket *socket;
} Connection;

static gboolean is_whole_request(const GString *request)
{
    const char *end = strstr(request->str, "\r\n\r\n");
    const char *length = strstr(request->str, "Content-Length: ");
    return end && strlen(end + 4) >= (length ? strtoul(strchr(length, ' '), NULL, 10) : 0);
}

static char *reply_to(Wire *wire, const char *request)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&wire->lock);
    g_auto(GStrv) words = g_strsplit(request, " ", 3);
    g_ptr_array_add(wire->requests, g_strdup(request));
    return g_strdup(g_hash_table_lookup(wire->replies, words[1]));
}

static gpointer serve_connection(gpointer data)
{
    g_autofree Connection *connection = data;
    g_autoptr(GSocket) socket = connection->socket;
    GCancellable *stop = connection->wire->stop;
    g_autoptr(GString) request = g_string_new(NULL);
    char buffer[4096];
    for (gssize got; (got = g_socket_receive(socket, buffer, sizeof buffer, stop, NULL)) > 0;) {
        if (!is_whole_request(g_string_append_len(request, buffer, got)))
            continue;
        g_autofree char *reply = reply_to(connection->wire, request->str);
        g_string_truncate(request, 0);
        gssize sent = 0;
        for (const char *rest = reply; rest && *rest && sent >= 0; rest += MAX(sent, 0))
            sent = g_socket_send(socket, rest, strlen(rest), stop, NULL);
        if (reply && strstr(reply, "Connection: close"))
            break;
    }
    return NULL;
}

static gpointer accept_connections(gpointer data)
{
    Wire *wire = data;
    for (GSocket *socket; (socket = g_socket_accept(wire->listener, wire->stop, NULL));) {
        g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&wire->lock);
        Connection *connection = g_new(Connection, 1);
        *connection = (Connection){wire, socket};
        g_ptr_array_add(wire->threads, g_thread_new("connection", serve_connection, connection));
    }
    return NULL;
}

Wire *wire_new(void)
{
    Wire *wire = g_new0(Wire, 1);
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    wire->listener = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
    g_socket_set_listen_backlog(wire->listener, 256);
    g_assert_true(g_socket_bind(wire->listener, any_port, FALSE, NULL));
    g_assert_true(g_socket_listen(wire->listener, NULL));
    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(wire->listener, NULL);
    wire->port = g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound));
    wire->stop = g_cancellable_new();
    wire->replies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    wire->requests = g_ptr_array_new_with_free_func(g_free);
    wire->urls = g_ptr_array_new_with_free_func(g_free);
    wire->threads = g_ptr_array_new();
    wire->acceptor = g_thread_new("acceptor", accept_connections, wire);
    return wire;
}

void wire_free(Wire *wire)
{
    g_cancellable_cancel(wire->stop);
    g_thread_join(wire->acceptor);
    for (guint i = 0; i < wire->threads->len; i++)
        g_thread_join(wire->threads->pdata[i]);
    g_object_unref(wire->listener);
    g_object_unref(wire->stop);
    g_hash_table_unref(wire->replies);
    g_ptr_array_unref(wire->requests);
    g_ptr_array_unref(wire->urls);
    g_ptr_array_unref(wire->threads);
    g_free(wire);
}

void wire_reply(Wire *wire, const char *path, const char *format, ...)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&wire->lock);
    va_list arguments;
    va_start(arguments, format);
    g_hash_table_insert(wire->replies, g_strdup(path), g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void wire_text(Wire *wire, const char *path, const char *body)
{
    wire_reply(wire, path, "HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n\r\n%s", strlen(body), body);
}

void wire_redirect(Wire *wire, const char *path, int status, const char *location)
{
    wire_reply(wire, path, "HTTP/1.1 %d Moved\r\nLocation: %s\r\nContent-Length: 5\r\n\r\nmoved",
               status, location);
}

const char *wire_url(Wire *wire, const char *host, const char *path)
{
    char *url = g_strdup_printf("http://%s:%u%s", host, wire->port, path);
    g_ptr_array_add(wire->urls, url);
    return url;
}

const char *wire_request(Wire *wire, guint index)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&wire->lock);
    return index < wire->requests->len ? wire->requests->pdata[index] : NULL;
}

guint wire_connections(Wire *wire)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&wire->lock);
    return wire->threads->len;
}

void run_until_idle(NetClient *client)
{
    while (client->running.head || client->waiting.head || client->doubting.head ||
           client->timers.head)
        event_base_loop(client->loop, EVLOOP_ONCE);
}
