#include "net/pool.h"

/* libcurl closes idle connections only when it is next used, which may be days later. */
static const struct timeval idle_limit = {.tv_sec = 30};

struct Pool {
    struct event_base *loop;
    PoolDoneFunc on_done;
    CURLM *multi; /* NULL while there is no connection to keep */
    struct event *timer, *idle_timer;
    GHashTable *watches; /* the set of events on sockets */
    guint handles;
};

static void act(Pool *pool, curl_socket_t socket, int readiness)
{
    int count = 0;
    curl_multi_socket_action(pool->multi, socket, readiness, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(pool->multi, &count));) {
        char *owner = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &owner);
        pool->on_done(owner, message->data.result);
    }
}

static void on_socket_ready(evutil_socket_t socket, short what, void *pool)
{
    act(pool, socket,
        (what & EV_READ ? CURL_CSELECT_IN : 0) | (what & EV_WRITE ? CURL_CSELECT_OUT : 0));
}

static void on_timer(evutil_socket_t fd G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *pool)
{
    act(pool, CURL_SOCKET_TIMEOUT, 0);
}

static int watch_socket(CURL *easy G_GNUC_UNUSED, curl_socket_t socket, int wanted, void *data,
                        void *old_watch)
{
    Pool *pool = data;
    g_hash_table_remove(pool->watches, old_watch);
    if (wanted == CURL_POLL_REMOVE)
        return 0;
    int what = (wanted & CURL_POLL_IN ? EV_READ : 0) | (wanted & CURL_POLL_OUT ? EV_WRITE : 0);
    struct event *watch =
        event_new(pool->loop, socket, (short)(what | EV_PERSIST), on_socket_ready, pool);
    g_hash_table_add(pool->watches, watch);
    curl_multi_assign(pool->multi, socket, watch);
    event_add(watch, NULL);
    return 0;
}

static int set_timer(CURLM *multi G_GNUC_UNUSED, long milliseconds, void *data)
{
    Pool *pool = data;
    if (milliseconds < 0)
        event_del(pool->timer);
    else
        event_add(pool->timer, &(struct timeval){milliseconds / 1000, milliseconds % 1000 * 1000});
    return 0;
}

static void close_multi(Pool *pool)
{
    curl_multi_cleanup(pool->multi);
    pool->multi = NULL;
    g_hash_table_remove_all(pool->watches);
    event_del(pool->timer);
}

static void on_idle(evutil_socket_t fd G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *data)
{
    Pool *pool = data;
    if (pool->handles == 0 && pool->multi)
        close_multi(pool);
}

static gboolean open_multi(Pool *pool)
{
    pool->multi = curl_multi_init();
    if (!pool->multi)
        return FALSE;
    curl_multi_setopt(pool->multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(pool->multi, CURLMOPT_SOCKETDATA, pool);
    curl_multi_setopt(pool->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(pool->multi, CURLMOPT_TIMERDATA, pool);
    return TRUE;
}

Pool *pool_new(struct event_base *loop, PoolDoneFunc on_done)
{
    Pool *pool = g_new0(Pool, 1);
    pool->loop = loop;
    pool->on_done = on_done;
    pool->timer = evtimer_new(loop, on_timer, pool);
    pool->idle_timer = evtimer_new(loop, on_idle, pool);
    pool->watches = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)event_free, NULL);
    return pool;
}

void pool_free(Pool *pool)
{
    if (pool->multi)
        close_multi(pool);
    g_hash_table_unref(pool->watches);
    event_free(pool->timer);
    event_free(pool->idle_timer);
    g_free(pool);
}

gboolean pool_add(Pool *pool, CURL *easy)
{
    if ((!pool->multi && !open_multi(pool)) || curl_multi_add_handle(pool->multi, easy) != CURLM_OK)
        return FALSE;
    pool->handles++;
    return TRUE;
}

void pool_remove(Pool *pool, CURL *easy)
{
    curl_multi_remove_handle(pool->multi, easy);
    if (--pool->handles == 0)
        event_add(pool->idle_timer, &idle_limit);
}
