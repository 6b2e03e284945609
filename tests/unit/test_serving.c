#include "web/serving/connections.h"
#include "web/serving/lru.h"
#include "web/serving/work_pool.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

static const Address crowd = {4, {192, 0, 2, 1}};
static const Address loner = {4, {192, 0, 2, 2}};

static void put_item(Lru *lru, guint64 key, size_t cost)
{
    lru_put(lru, g_memdup2(&(LruItem){{key}, cost}, sizeof(LruItem)));
}

static void test_lru_drops_the_least_recently_used(void)
{
    Lru *lru = lru_new(10, g_free);
    put_item(lru, 1, 4);
    put_item(lru, 2, 4);
    put_item(lru, 2, 6);
    g_assert_nonnull(lru_get(lru, &(Hash){1}));
    put_item(lru, 3, 1);
    g_assert_null(lru_get(lru, &(Hash){2}));
    g_assert_nonnull(lru_get(lru, &(Hash){1}));
    g_assert_null(lru_get(lru, &(Hash){1, 1}));
    lru_free(lru);
}

typedef struct {
    GAsyncQueue *begun;
    GAsyncQueue *permits;
} Turnstile;

static void pass_turnstile(gpointer item, G_GNUC_UNUSED gboolean is_abandoned, gpointer data)
{
    Turnstile *turnstile = data;
    g_async_queue_push(turnstile->begun, item);
    g_async_queue_pop(turnstile->permits);
}

static void test_clients_take_turns(void)
{
    g_autoptr(GAsyncQueue) begun = g_async_queue_new();
    g_autoptr(GAsyncQueue) permits = g_async_queue_new();
    Turnstile turnstile = {begun, permits};
    WorkPool *pool = work_pool_new(&(WorkPlan){"test", 1, 3, 3}, pass_turnstile, &turnstile);
    char items[] = "abcdeZ";
    g_assert_true(work_pool_push(pool, crowd, &items[0]));
    g_async_queue_pop(begun);
    for (int i = 1; i <= 4; i++)
        g_assert_cmpint(work_pool_push(pool, crowd, &items[i]), ==, i <= 3);
    g_assert_true(work_pool_push(pool, loner, &items[5]));

    for (const char *expected = "bZcd"; *expected; expected++) {
        g_async_queue_push(permits, items);
        g_assert_cmpint(*(char *)g_async_queue_pop(begun), ==, *expected);
    }
    g_async_queue_push(permits, items);
    work_pool_close(pool);
    g_assert_false(work_pool_push(pool, loner, items));
    work_pool_free(pool);
}

typedef struct {
    int ends[2]; /* the server's, and the client's */
    Connection *connection;
} Link;

static Link link_open(Connections *connections, Phase phase, size_t bytes_to_send)
{
    Link link;
    g_assert_cmpint(socketpair(AF_UNIX, SOCK_STREAM, 0, link.ends), ==, 0);
    link.connection = connections_add(connections, link.ends[0], crowd, FALSE);
    connection_enter(link.connection, phase, bytes_to_send);
    return link;
}

static gboolean link_ends_within(const Link *link, int milliseconds)
{
    return poll(&(struct pollfd){link->ends[1], POLLRDHUP}, 1, milliseconds) == 1;
}

static void close_all(Connections *connections, const Link *links, size_t count)
{
    for (const Link *link = links; link < links + count; link++) {
        connections_remove(connections, link->connection);
        close(link->ends[0]);
        close(link->ends[1]);
    }
    connections_stop(connections);
}

static Connections *connections_with(const char *key, const char *value)
{
    g_autoptr(Settings) settings = settings_new();
    g_assert_true(settings_set(settings, key, value, NULL));
    return connections_start(settings);
}

static void test_slow_reader_gets_time_by_the_size_of_its_reply(void)
{
    Connections *connections = connections_with("server.request_seconds", "1");
    Link links[3];
    links[0] = link_open(connections, PHASE_WORKING, 0);
    links[1] = link_open(connections, PHASE_SENDING, 10000000);
    links[2] = link_open(connections, PHASE_SENDING, 100);
    g_assert_true(link_ends_within(&links[2], 60000));
    g_assert_false(link_ends_within(&links[0], 0) || link_ends_within(&links[1], 0));
    close_all(connections, links, G_N_ELEMENTS(links));
}

static void test_request_in_hand_never_makes_way(void)
{
    Connections *connections = connections_with("server.connections_per_client", "1");
    Link links[2];
    links[0] = link_open(connections, PHASE_WORKING, 0);
    links[1] = link_open(connections, PHASE_IDLE, 0);
    char refusal[sizeof "HTTP/1.1 503"] = "";
    g_assert_cmpint(recv(links[1].ends[1], refusal, sizeof refusal - 1, MSG_DONTWAIT), >, 0);
    g_assert_cmpstr(refusal, ==, "HTTP/1.1 503");
    g_assert_false(link_ends_within(&links[0], 0));
    close_all(connections, links, G_N_ELEMENTS(links));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/serving/lru-drops-the-least-recently-used",
                    test_lru_drops_the_least_recently_used);
    g_test_add_func("/serving/clients-take-turns", test_clients_take_turns);
    g_test_add_func("/serving/slow-reader-gets-time-by-the-size-of-its-reply",
                    test_slow_reader_gets_time_by_the_size_of_its_reply);
    g_test_add_func("/serving/request-in-hand-never-makes-way",
                    test_request_in_hand_never_makes_way);
    return g_test_run();
}
