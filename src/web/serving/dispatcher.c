#include "web/serving/dispatcher.h"

#include "base/clock.h"
#include "base/wait.h"
#include "store/page_cache.h"
#include "web/admin/bearer.h"
#include "web/serving/etag.h"
#include "web/serving/rate_limit.h"
#include "web/serving/work_pool.h"

enum {
    MAX_IDLE_APPS = 12,
    BUSY_WAIT_SECONDS = 5,
};

#define OUT_OF_REACH "the database is out of reach"

/* Each thread may hold a connection to the store, and PostgreSQL allows 100. */
static const WorkPlan quick_plan = {"quick", 0, 1024, 4096};
static const WorkPlan slow_plan = {"slow", 8, 200, 800};
static const WorkPlan network_plan = {"network", 48, 200, 800};
/* For each costly read, so that a crowd at one takes a share of one processor and stalls no other.
 */
static const WorkPlan costly_plan = {"costly", 1, 32, 128, .niceness = 5};

struct Dispatcher {
    const App *app;
    const GArray *proxies;
    gboolean requires_token;
    GAsyncQueue *idle_apps; /* each with its own connection to the store */
    ClientCounts *rate_limit;
    Outage *outage;
    ChangeWatch *watch; /* both NULL when the cache is off */
    ReplyCache *cache;
    GPtrArray *pools;
    GHashTable *pool_by_route;
};

static void free_app(gpointer app)
{
    app_free(app);
}

static void free_pool(gpointer pool)
{
    work_pool_free(pool);
}

static Reply *ask_route(Dispatcher *dispatcher, const Exchange *exchange, Answerer answerer,
                        AnswerInputs *inputs)
{
    if (outage_is_on(dispatcher->outage))
        return reply_problem(MHD_HTTP_SERVICE_UNAVAILABLE, OUT_OF_REACH);
    gint64 began_ms = clock_steady_ms();
    g_autoptr(GError) error = NULL;
    g_autoptr(App) app = g_async_queue_try_pop(dispatcher->idle_apps);
    if (!app &&
        (!(app = app_clone(dispatcher->app, &error)) || !page_cache_shrink(app->store, &error))) {
        app_notice(dispatcher->app, "%s", error->message);
        outage_note_failure(dispatcher->outage, began_ms);
        return reply_problem(MHD_HTTP_SERVICE_UNAVAILABLE, OUT_OF_REACH);
    }
    const Reporter *reporter = &dispatcher->app->reporter;
    app->reporter = (Reporter){reporter->notice, NULL, reporter->data};
    Reply *reply = exchange_ask(exchange, answerer, app, inputs);
    if (store_is_lost(app->store))
        outage_note_failure(dispatcher->outage, began_ms);
    else if (g_async_queue_length(dispatcher->idle_apps) < MAX_IDLE_APPS)
        g_async_queue_push_front(dispatcher->idle_apps, g_steal_pointer(&app));
    if (answerer == route_answer && route_is_public_read(exchange->route))
        etag_add(reply);
    return reply;
}

static void answer_anew(Dispatcher *dispatcher, Exchange *exchange)
{
    g_autoptr(Reply) reply = ask_route(dispatcher, exchange, route_answer, NULL);
    exchange->prepared = prepared_reply_new(reply, exchange->route, exchange->accepts_gzip);
    if (dispatcher->watch && exchange->route && !exchange_is_read(exchange))
        change_watch_expect_change(dispatcher->watch);
}

static void answer_and_keep(Dispatcher *dispatcher, Exchange *exchange)
{
    Moment began = change_watch_look(dispatcher->watch);
    g_autoptr(AnswerInputs) inputs = answer_inputs_new();
    g_autoptr(Reply) reply = ask_route(dispatcher, exchange, route_answer, inputs);
    exchange->prepared = prepared_reply_new(reply, exchange->route, exchange->accepts_gzip);
    Validity validity = change_watch_validity(dispatcher->watch, inputs, began);
    if (exchange->prepared)
        reply_cache_offer(dispatcher->cache, &exchange->key, reply, exchange->prepared, &validity);
}

static void look_in_cache(Dispatcher *dispatcher, Exchange *exchange, Moment asked)
{
    exchange->has_looked = TRUE;
    exchange->asked = asked;
    exchange->key = reply_cache_key(dispatcher->cache, exchange->target, exchange->locale,
                                    exchange->accepts_gzip);
    /* Checking a token takes the database, and so a worker. */
    if (!dispatcher->requires_token)
        exchange->prepared = reply_cache_get(dispatcher->cache, &exchange->key, exchange->asked);
}

static gboolean asks_for_token(const Dispatcher *dispatcher, const Route *route)
{
    return dispatcher->requires_token && route_needs_reader(route);
}

static void answer(Dispatcher *dispatcher, Exchange *exchange)
{
    g_autoptr(Reply) refusal = asks_for_token(dispatcher, exchange->route)
                                   ? ask_route(dispatcher, exchange, refuse_unless_reader, NULL)
                                   : NULL;
    if (refusal) {
        exchange->prepared = prepared_reply_new(refusal, NULL, FALSE);
        return;
    }
    if (dispatcher->cache && exchange_is_read(exchange) && !exchange->has_looked)
        look_in_cache(dispatcher, exchange, change_watch_look(dispatcher->watch));
    if (exchange->prepared)
        return;
    if (exchange->asked.generation == 0 || !route_is_public_read(exchange->route) ||
        exchange->route->is_uncached) {
        answer_anew(dispatcher, exchange);
        return;
    }
    reply_cache_claim(dispatcher->cache, &exchange->key);
    exchange->prepared = reply_cache_get(dispatcher->cache, &exchange->key, exchange->asked);
    if (!exchange->prepared)
        answer_and_keep(dispatcher, exchange);
    reply_cache_release(dispatcher->cache, &exchange->key);
}

static void work(gpointer item, gboolean is_abandoned, gpointer dispatcher)
{
    Exchange *exchange = item;
    if (is_abandoned)
        exchange_refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "the server is busy or stopping",
                        BUSY_WAIT_SECONDS);
    else
        answer(dispatcher, exchange);
    MHD_resume_connection(exchange->http);
}

static WorkPool *add_pool(Dispatcher *dispatcher, const WorkPlan *plan)
{
    WorkPool *pool = work_pool_new(plan, work, dispatcher);
    g_ptr_array_add(dispatcher->pools, pool);
    return pool;
}

static void add_pools(Dispatcher *dispatcher, guint processors)
{
    WorkPlan plan = quick_plan;
    plan.threads = processors + 1;
    WorkPool *quick = add_pool(dispatcher, &plan);
    WorkPool *slow = add_pool(dispatcher, &slow_plan);
    WorkPool *network = add_pool(dispatcher, &network_plan);
    g_hash_table_insert(dispatcher->pool_by_route, NULL, quick);
    for (const Route *const *each = routes; *each; each++) {
        const Route *route = *each;
        WorkPool *pool = route->is_slow ? slow : quick;
        if (route->waits_on_network)
            pool = network;
        else if (route->is_costly && route_is_public_read(route) && !route->is_uncached)
            pool = add_pool(dispatcher, &costly_plan);
        g_hash_table_insert(dispatcher->pool_by_route, (gpointer)route, pool);
    }
}

Dispatcher *dispatcher_new(const App *app, const GArray *proxies, guint processors)
{
    Dispatcher *dispatcher = g_new(Dispatcher, 1);
    *dispatcher = (Dispatcher){
        .app = app,
        .proxies = proxies,
        .requires_token = settings_boolean(app->settings, "server.require_token"),
        .outage = outage_watch_start(app),
        .idle_apps = g_async_queue_new_full(free_app),
        .rate_limit = client_counts_new(settings_integer(app->settings, "server.rate_limit")),
        .pools = g_ptr_array_new_with_free_func(free_pool),
        .pool_by_route = g_hash_table_new(NULL, NULL),
    };
    add_pools(dispatcher, processors);
    size_t megabytes = (size_t)settings_integer(app->settings, "server.cache_megabytes");
    if (megabytes > 0) {
        dispatcher->watch = change_watch_start(app, dispatcher->outage);
        dispatcher->cache = reply_cache_new(dispatcher->watch, megabytes * 1024 * 1024);
    }
    return dispatcher;
}

/* On the server's own thread, so that it comes even while every other waits for the database. */
static void answer_without_store(const Dispatcher *dispatcher, Exchange *exchange)
{
    App bare = *dispatcher->app;
    bare.store = NULL;
    g_autoptr(Reply) reply = exchange_ask(exchange, route_answer, &bare, NULL);
    etag_add(reply);
    exchange->prepared = prepared_reply_new(reply, exchange->route, exchange->accepts_gzip);
}

/* Handing over to a worker and back would be a third of the cost. SQLite's readers wait for no
 * writer, but opening a connection may. */
static gboolean may_answer_at_once(const Dispatcher *dispatcher, const Route *route)
{
    return route && route->is_brief && !dispatcher->requires_token &&
           !store_location_is_url(dispatcher->app->database) &&
           g_async_queue_length(dispatcher->idle_apps) > 0;
}

gboolean dispatcher_take(Dispatcher *dispatcher, Exchange *exchange)
{
    Moment asked;
    if (dispatcher->cache && exchange_is_read(exchange) &&
        change_watch_glance(dispatcher->watch, &asked))
        look_in_cache(dispatcher, exchange, asked);
    const Route *route = exchange->route = exchange->prepared
                                               ? exchange->prepared->route
                                               : route_find(exchange->method, exchange->path);
    if (exchange->prepared && !route->is_costly)
        return TRUE;

    exchange->client = exchange_find_client(exchange, dispatcher->proxies);
    gint64 wait = route && route->is_costly
                      ? client_counts_take(dispatcher->rate_limit, exchange->client, clock_now())
                      : 0;
    if (wait > 0)
        exchange_refuse(exchange, MHD_HTTP_TOO_MANY_REQUESTS, "too many requests in this minute",
                        wait);
    else if (route && route->needs_no_store && !asks_for_token(dispatcher, route) &&
             exchange->asked.generation == 0)
        answer_without_store(dispatcher, exchange);
    else if (outage_is_on(dispatcher->outage))
        exchange_refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, OUT_OF_REACH, BUSY_WAIT_SECONDS);
    else if (!exchange->prepared && may_answer_at_once(dispatcher, route))
        answer(dispatcher, exchange);
    if (exchange->prepared || !connection_enter(exchange->connection, PHASE_WORKING, 0))
        return TRUE;

    MHD_suspend_connection(exchange->http);
    if (!work_pool_push(g_hash_table_lookup(dispatcher->pool_by_route, route), exchange->client,
                        exchange))
        work(exchange, TRUE, dispatcher);
    return FALSE;
}

void dispatcher_close(Dispatcher *dispatcher)
{
    for (guint i = 0; i < dispatcher->pools->len; i++)
        work_pool_close(dispatcher->pools->pdata[i]);
}

void dispatcher_free(Dispatcher *dispatcher)
{
    if (dispatcher->cache) {
        reply_cache_free(dispatcher->cache);
        change_watch_stop(dispatcher->watch);
    }
    outage_watch_stop(dispatcher->outage);
    g_hash_table_unref(dispatcher->pool_by_route);
    g_ptr_array_unref(dispatcher->pools);
    client_counts_free(dispatcher->rate_limit);
    g_async_queue_unref(dispatcher->idle_apps);
    g_free(dispatcher);
}
