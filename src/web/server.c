#include "web/server.h"

#include "base/clock.h"
#include "base/text.h"
#include "web/exchange.h"
#include "web/rate_limit.h"

#include <string.h>

enum {
    MAX_THREADS = 8,
    SLOW_THREADS = 8,
    NETWORK_THREADS = 48, /* each may hold a connection to the store, and PostgreSQL allows 100 */
    MAX_WAITING = 200,
    MAX_IDLE_APPS = 12,
    MAX_CONNECTIONS = 10000,
    IDLE_TIMEOUT_SECONDS = 30,
};

struct Server {
    const App *app;
    struct MHD_Daemon *daemon;
    GAsyncQueue *idle_apps; /* each with its own connection to the store */
    ClientCounts *rate_limit;
    GMutex lock;
    gboolean is_stopping; /* under the lock */
    GThreadPool *slow_pool;
    GThreadPool *network_pool;
};

static void free_app(gpointer app)
{
    app_free(app);
}

static void answer(Server *server, Exchange *exchange)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(App) app = g_async_queue_try_pop(server->idle_apps);
    if (!app && !(app = app_clone(server->app, &error))) {
        app_notice(server->app, "%s", error->message);
        exchange->reply =
            reply_problem(MHD_HTTP_SERVICE_UNAVAILABLE, "the database is out of reach");
        return;
    }
    app->reporter = (Reporter){server->app->reporter.notice, NULL, server->app->reporter.data};
    exchange_answer(exchange, app);
    if (g_async_queue_length(server->idle_apps) < MAX_IDLE_APPS)
        g_async_queue_push(server->idle_apps, g_steal_pointer(&app));
}

static void answer_slowly(gpointer data, gpointer server)
{
    Exchange *exchange = data;
    answer(server, exchange);
    MHD_resume_connection(exchange->connection);
}

static gboolean hand_over(Server *server, GThreadPool *pool, Exchange *exchange)
{
    g_mutex_lock(&server->lock);
    gboolean has_room = !server->is_stopping && g_thread_pool_unprocessed(pool) < MAX_WAITING;
    if (has_room) {
        MHD_suspend_connection(exchange->connection);
        g_thread_pool_push(pool, exchange, NULL);
    }
    g_mutex_unlock(&server->lock);
    return has_room;
}

static Reply *ask_to_wait(unsigned status, const char *detail, gint64 seconds)
{
    Reply *reply = reply_problem(status, detail);
    reply_set_header(reply, "Retry-After", text_count(seconds).text);
    return reply;
}

static enum MHD_Result dispatch(Server *server, Exchange *exchange)
{
    const Route *route = route_find(exchange->request.method, exchange->request.path);
    gint64 wait = route && route->is_costly
                      ? client_counts_take(server->rate_limit, exchange->client, clock_now())
                      : 0;
    if (wait > 0)
        exchange->reply =
            ask_to_wait(MHD_HTTP_TOO_MANY_REQUESTS, "too many requests in this minute", wait);
    else if (!route || !(route->is_slow || route->waits_on_network))
        answer(server, exchange);
    else if (hand_over(server, route->waits_on_network ? server->network_pool : server->slow_pool,
                       exchange))
        return MHD_YES;
    else
        exchange->reply =
            ask_to_wait(MHD_HTTP_SERVICE_UNAVAILABLE, "the server is busy or stopping", 5);
    return exchange_send(exchange);
}

/* Called for the headers, for each piece of the body, at its end, and again after a resumption. */
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, G_GNUC_UNUSED const char *version,
                                  const char *upload, size_t *upload_size, void **state)
{
    Exchange *exchange = *state;
    if (!exchange) {
        *state = exchange = exchange_new(connection, method, path);
        if (!exchange_announces_too_much(exchange))
            return MHD_YES;
        exchange_refuse_body(exchange);
    } else if (*upload_size > 0) {
        exchange_add_body(exchange, upload, *upload_size);
        *upload_size = 0;
        return MHD_YES;
    }
    return exchange->reply ? exchange_send(exchange) : dispatch(server, exchange);
}

static void on_completed(G_GNUC_UNUSED void *data, G_GNUC_UNUSED struct MHD_Connection *connection,
                         void **state, G_GNUC_UNUSED enum MHD_RequestTerminationCode code)
{
    exchange_free(g_steal_pointer(state));
}

/* An encoded slash must not split a path, so decoding waits until a route has matched. */
static size_t keep_encoded(G_GNUC_UNUSED void *data,
                           G_GNUC_UNUSED struct MHD_Connection *connection, char *text)
{
    return strlen(text);
}

Server *server_start(const App *app, int listener, GError **error)
{
    g_autoptr(Server) server = g_new0(Server, 1);
    server->app = app;
    server->idle_apps = g_async_queue_new_full(free_app);
    server->rate_limit = client_counts_new(settings_integer(app->settings, "server.rate_limit"));
    g_mutex_init(&server->lock);
    server->slow_pool = g_thread_pool_new(answer_slowly, server, SLOW_THREADS, FALSE, NULL);
    server->network_pool = g_thread_pool_new(answer_slowly, server, NETWORK_THREADS, FALSE, NULL);

    unsigned threads = CLAMP(g_get_num_processors(), 2, MAX_THREADS);
    server->daemon = MHD_start_daemon(
        MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, server,
        MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_THREAD_POOL_SIZE, threads,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_TIMEOUT_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, keep_encoded, NULL, MHD_OPTION_END);
    if (!server->daemon)
        return fail_null(error, ERROR_UNAVAILABLE, "the HTTP server could not start");
    return g_steal_pointer(&server);
}

void server_stop(Server *server)
{
    if (!server)
        return;
    /* libmicrohttpd may stop only when no connection is suspended. */
    g_mutex_lock(&server->lock);
    server->is_stopping = TRUE;
    g_mutex_unlock(&server->lock);
    g_thread_pool_free(server->slow_pool, FALSE, TRUE);
    g_thread_pool_free(server->network_pool, FALSE, TRUE);
    if (server->daemon)
        MHD_stop_daemon(server->daemon);

    g_async_queue_unref(server->idle_apps);
    client_counts_free(server->rate_limit);
    g_mutex_clear(&server->lock);
    g_free(server);
}
