#include "web/server.h"

#include "base/processors.h"
#include "web/serving/client_address.h"
#include "web/serving/dispatcher.h"

#include <string.h>

enum {
    MAX_THREADS = 8,
    /* For the request line and the headers, and later the reply's headers. */
    CONNECTION_BYTES = 32 * 1024,
    /* libmicrohttpd's own limits lie beyond ours, which refuse more kindly. */
    SPARE_CONNECTIONS_FOR_THREAD = 16,
    SPARE_SECONDS = 5,
};

struct Server {
    GArray *proxies;
    Connections *connections;
    Dispatcher *dispatcher;
    struct MHD_Daemon *daemon;
};

static void on_connection(void *data, struct MHD_Connection *http, void **connection,
                          enum MHD_ConnectionNotificationCode event)
{
    Server *server = data;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        connections_remove(server->connections, *connection);
        return;
    }
    Address peer = address_of_socket(
        MHD_get_connection_info(http, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
    int socket = MHD_get_connection_info(http, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    *connection = connections_add(server->connections, socket, peer,
                                  address_ranges_hold(server->proxies, &peer));
}

static void *on_request_line(G_GNUC_UNUSED void *data, const char *target,
                             struct MHD_Connection *http)
{
    Connection *connection =
        MHD_get_connection_info(http, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    return exchange_new(http, connection, target ? target : "");
}

/* Called for the headers, for each piece of the body, at its end, and again after a resumption. */
static enum MHD_Result on_request(void *data, G_GNUC_UNUSED struct MHD_Connection *http,
                                  const char *path, const char *method,
                                  G_GNUC_UNUSED const char *version, const char *upload,
                                  size_t *upload_size, void **state)
{
    Server *server = data;
    Exchange *exchange = *state;
    if (!exchange->method) {
        exchange_read_headers(exchange, method, path);
        return exchange->prepared ? exchange_send(exchange) : MHD_YES;
    }
    if (*upload_size > 0) {
        exchange_add_body(exchange, upload, *upload_size);
        *upload_size = 0;
        return MHD_YES;
    }
    if (!exchange->is_dispatched && !exchange->prepared) {
        exchange->is_dispatched = TRUE;
        if (!dispatcher_take(server->dispatcher, exchange))
            return MHD_YES;
    }
    return exchange_send(exchange);
}

static void on_completed(G_GNUC_UNUSED void *data, G_GNUC_UNUSED struct MHD_Connection *http,
                         void **state, G_GNUC_UNUSED enum MHD_RequestTerminationCode code)
{
    exchange_free(g_steal_pointer(state));
}

/* An encoded slash must not split a path, so decoding waits until a route has matched. */
static size_t keep_encoded(G_GNUC_UNUSED void *data, G_GNUC_UNUSED struct MHD_Connection *http,
                           char *text)
{
    return strlen(text);
}

Server *server_start(const App *app, int listener, GError **error)
{
    guint threads = MIN(processors_usable(), MAX_THREADS);
    g_autoptr(Server) server = g_new0(Server, 1);
    server->proxies = proxies_from(app->settings);
    server->connections = connections_start(app->settings);
    server->dispatcher = dispatcher_new(app, server->proxies, threads);

    guint limit = connections_limit(server->connections);
    if (limit < settings_integer(app->settings, "server.connections"))
        app_notice(app, "the limit on open files allows only %u connections", limit);
    gint64 seconds = settings_integer(app->settings, "server.request_seconds");
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener},
        {MHD_OPTION_THREAD_POOL_SIZE, threads},
        {MHD_OPTION_CONNECTION_LIMIT, limit + threads * SPARE_CONNECTIONS_FOR_THREAD},
        {MHD_OPTION_CONNECTION_TIMEOUT, seconds + SPARE_SECONDS},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, server},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_request_line},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)keep_encoded},
        {MHD_OPTION_END},
    };
    server->daemon =
        MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                         on_request, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (!server->daemon)
        return fail_null(error, ERROR_UNAVAILABLE, "the HTTP server could not start");
    return g_steal_pointer(&server);
}

void server_stop(Server *server)
{
    if (!server)
        return;
    /* libmicrohttpd may stop only when no connection is suspended. */
    dispatcher_close(server->dispatcher);
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    dispatcher_free(server->dispatcher);
    connections_stop(server->connections);
    g_array_unref(server->proxies);
    g_free(server);
}
