#include "base/open_files.h"
#include "net/internal.h"
#include "net/timeval.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct NetTimer {
    NetClient *client;
    GList link;
    struct event *event;
    gint64 due;
    NetCallFunc call;
    gpointer data;
};

typedef struct {
    NetCallFunc call;
    gpointer data;
} PostedCall;

/* A transfer may try two addresses at once, and the rest of the program needs some too. */
static guint affordable_transfers(guint wanted)
{
    gint64 limit = open_files_raise_limit();
    return (guint)CLAMP(limit / 4, 1, wanted);
}

static struct event_base *loop_new(void)
{
    struct event_config *config = event_config_new();
    /* With a cached time, a slow callback would shorten the deadlines that are set after it. */
    event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_IGNORE_ENV |
                                      EVENT_BASE_FLAG_NO_CACHE_TIME |
                                      EVENT_BASE_FLAG_EPOLL_USE_CHANGELIST);
    struct event_base *loop = event_base_new_with_config(config);
    event_config_free(config);
    if (!loop)
        g_error("cannot make an event loop: %s", g_strerror(errno));
    return loop;
}

static void on_posts(evutil_socket_t fd, short what G_GNUC_UNUSED, void *data)
{
    NetClient *client = data;
    eventfd_t count;
    eventfd_read(fd, &count);
    for (PostedCall *post; (post = g_async_queue_try_pop(client->posts)); g_free(post))
        post->call(post->data);
}

static void on_alarm(evutil_socket_t fd G_GNUC_UNUSED, short what G_GNUC_UNUSED,
                     void *data G_GNUC_UNUSED)
{
    /* Being called is what ends net_wait's turn. */
}

NetClient *net_client_new(const Settings *settings, gboolean offline)
{
    NetClient *client = g_new0(NetClient, 1);
    g_auto(GStrv) allowed = settings_list(settings, "net.allow");
    const char *site = settings_text(settings, "site.url");
    client->loop = loop_new();
    client->guard = guard_new((const char *const *)allowed, offline);
    client->resolver = resolver_new(client->loop, settings, offline);
    client->ca_file = g_strdup(settings_text(settings, "net.ca_file"));
    client->proxy_url = g_strdup(settings_text(settings, "net.proxy"));
    client->unproxied = settings_list(settings, "net.no_proxy");
    client->user_agent = site ? g_strdup_printf("Assay/%s (+%s)", ASSAY_VERSION, site)
                              : g_strdup("Assay/" ASSAY_VERSION);
    client->timeout_seconds = settings_number(settings, "net.timeout_seconds");
    client->max_transfers =
        affordable_transfers((guint)settings_integer(settings, "net.max_transfers"));

    client->admission = evtimer_new(client->loop, admission_tick, client);
    client->pacer = pacer_new(client->loop, settings_number(settings, "net.host_rate"),
                              (guint)settings_integer(settings, "net.host_connections"));
    parking_init(&client->parking, client->loop,
                 (guint)settings_integer(settings, "net.max_handshakes"), hop_drop_exchange,
                 hop_resume);
    client->control.urls = settings_list(settings, "net.control_urls");

    client->posts = g_async_queue_new_full(g_free);
    client->post_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    client->post_watch =
        event_new(client->loop, client->post_fd, EV_READ | EV_PERSIST, on_posts, client);
    event_add(client->post_watch, NULL);
    client->alarm = evtimer_new(client->loop, on_alarm, NULL);
    return client;
}

void net_client_free(NetClient *client)
{
    while (client->waiting.head)
        net_cancel(client->waiting.head->data);
    while (client->running.head)
        net_cancel(client->running.head->data);
    while (client->doubting.head)
        net_cancel(client->doubting.head->data);
    while (client->timers.head)
        net_timer_cancel(client->timers.head->data);
    for (int policy = 0; policy < POLICY_COUNT; policy++)
        for (int i = 0; i < POOLS_PER_POLICY; i++)
            g_clear_pointer(&client->pools[policy][i], pool_free);
    pacer_free(client->pacer);
    g_strfreev(client->control.urls);
    event_free(client->admission);
    event_free(client->parking.event);
    resolver_free(client->resolver);
    event_free(client->post_watch);
    event_free(client->alarm);
    event_base_free(client->loop);
    close(client->post_fd);
    g_async_queue_unref(client->posts);
    guard_free(client->guard);
    X509_STORE_free(client->authorities);
    g_free(client->ca_file);
    g_free(client->proxy_url);
    g_strfreev(client->unproxied);
    g_free(client->user_agent);
    g_free(client);
}

static void *start_curl(G_GNUC_UNUSED void *data)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    return NULL;
}

NetTransfer *net_start(NetClient *client, const NetRequest *request, NetDoneFunc on_done,
                       gpointer data)
{
    /* Loading it takes milliseconds, and many commands make a client that they never use. */
    static GOnce once = G_ONCE_INIT;
    g_once(&once, start_curl, NULL);
    NetTransfer *transfer = transfer_start(client, request, on_done, data);
    if (request->doubts_silence)
        transfer->settle = control_settle;
    return transfer;
}

static void arm_timer(NetTimer *timer)
{
    struct timeval wait = timeval_of(timer->due - g_get_monotonic_time());
    event_add(timer->event, &wait);
}

static void on_timer(evutil_socket_t fd G_GNUC_UNUSED, short what, void *data)
{
    NetTimer *timer = data;
    /* libevent's clock is coarse, and a caller that waits for a quota must not be early. */
    if (what == EV_TIMEOUT && g_get_monotonic_time() < timer->due) {
        arm_timer(timer);
        return;
    }
    PostedCall post = {timer->call, timer->data};
    net_timer_cancel(timer);
    post.call(post.data);
}

NetTimer *net_timer_start(NetClient *client, double seconds, NetCallFunc call, gpointer data)
{
    return net_watch(client, -1, FALSE, seconds, call, data);
}

NetTimer *net_watch(NetClient *client, int descriptor, gboolean or_writable, double seconds,
                    NetCallFunc call, gpointer data)
{
    short events = (short)(descriptor < 0 ? 0 : EV_READ | (or_writable ? EV_WRITE : 0));
    NetTimer *timer = g_new(NetTimer, 1);
    *timer = (NetTimer){
        .client = client,
        .link.data = timer,
        .event = event_new(client->loop, descriptor, events, on_timer, timer),
        .due = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC),
        .call = call,
        .data = data,
    };
    g_queue_push_tail_link(&client->timers, &timer->link);
    arm_timer(timer);
    return timer;
}

void net_timer_cancel(NetTimer *timer)
{
    g_queue_unlink(&timer->client->timers, &timer->link);
    event_free(timer->event);
    g_free(timer);
}

void net_post(NetClient *client, NetCallFunc call, gpointer data)
{
    PostedCall post = {call, data};
    g_async_queue_push(client->posts, g_memdup2(&post, sizeof post));
    eventfd_write(client->post_fd, 1);
}

guint net_backlog(const NetClient *client)
{
    return client->waiting.length;
}

void net_wait(NetClient *client, double seconds)
{
    struct timeval wait = timeval_of((gint64)(seconds * G_USEC_PER_SEC));
    event_add(client->alarm, &wait);
    event_base_loop(client->loop, EVLOOP_ONCE);
    event_del(client->alarm);
}

static void keep_response(NetResponse *response, gpointer kept)
{
    *(NetResponse **)kept = net_response_ref(response);
}

NetResponse *net_fetch(NetClient *client, const NetRequest *request)
{
    g_return_val_if_fail(!request->on_chunk, NULL);
    NetResponse *response = NULL;
    net_start(client, request, keep_response, &response);
    while (!response)
        event_base_loop(client->loop, EVLOOP_ONCE);
    return response;
}
