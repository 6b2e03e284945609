#include "web/serving/work_pool.h"

#include "base/scheduling.h"
#include "web/serving/client_address.h"

#define POOL_NICENESS 4
#define LONGEST_WAIT_US (MINUTE_SECONDS * G_USEC_PER_SEC)

typedef struct {
    gpointer item;
    gint64 pushed_us;
} Task;

typedef struct {
    Address client;
    GQueue tasks; /* never empty */
} Line;

struct WorkPool {
    WorkPlan plan;
    WorkFunction work;
    gpointer data;

    GMutex lock; /* over the rest */
    GCond has_news;
    GTree *lines; /* by client */
    GQueue turns; /* the same lines */
    guint waiting;
    guint idle;
    GPtrArray *threads;
    gboolean is_closed;
};

WorkPool *work_pool_new(const WorkPlan *plan, WorkFunction work, gpointer data)
{
    WorkPool *pool = g_new(WorkPool, 1);
    *pool = (WorkPool){*plan, work, data, .threads = g_ptr_array_new(),
                       .lines = g_tree_new_full(address_compare, NULL, NULL, g_free)};
    g_mutex_init(&pool->lock);
    g_cond_init(&pool->has_news);
    return pool;
}

/* NULL once the pool is closed and empty. The caller frees. */
static Task *await_task(WorkPool *pool, gboolean *is_closed)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    pool->idle++;
    while (pool->waiting == 0 && !pool->is_closed)
        g_cond_wait(&pool->has_news, &pool->lock);
    pool->idle--;
    *is_closed = pool->is_closed;
    Line *line = g_queue_pop_head(&pool->turns);
    if (!line)
        return NULL;
    pool->waiting--;
    Task *task = g_queue_pop_head(&line->tasks);
    if (line->tasks.length > 0)
        g_queue_push_tail(&pool->turns, line);
    else
        g_tree_remove(pool->lines, &line->client);
    return task;
}

static gpointer keep_working(gpointer data)
{
    WorkPool *pool = data;
    /* Ahead of a sweep, but behind the threads that send what is cached. */
    thread_be_nicer(POOL_NICENESS + pool->plan.niceness);
    for (;;) {
        gboolean is_closed;
        g_autofree Task *task = await_task(pool, &is_closed);
        if (!task)
            return NULL;
        gboolean is_late = g_get_monotonic_time() - task->pushed_us > LONGEST_WAIT_US;
        pool->work(task->item, is_closed || is_late, pool->data);
    }
}

static gboolean has_thread(WorkPool *pool)
{
    GThread *thread = pool->idle <= pool->waiting && pool->threads->len < pool->plan.threads
                          ? g_thread_try_new(pool->plan.name, keep_working, pool, NULL)
                          : NULL;
    if (thread)
        g_ptr_array_add(pool->threads, thread);
    return pool->threads->len > 0;
}

gboolean work_pool_push(WorkPool *pool, Address client, gpointer item)
{
    client = address_as_client(client);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    Line *line = g_tree_lookup(pool->lines, &client);
    /* A client with nothing waiting always has a place; the connections bound how many do. */
    gboolean is_full = line && (line->tasks.length >= pool->plan.most_waiting_for_client ||
                                pool->waiting >= pool->plan.most_waiting);
    if (pool->is_closed || is_full || !has_thread(pool))
        return FALSE;
    if (!line) {
        line = g_new(Line, 1);
        *line = (Line){client};
        g_tree_insert(pool->lines, &line->client, line);
        g_queue_push_tail(&pool->turns, line);
    }
    Task *task = g_new(Task, 1);
    *task = (Task){item, g_get_monotonic_time()};
    g_queue_push_tail(&line->tasks, task);
    pool->waiting++;
    g_cond_signal(&pool->has_news);
    return TRUE;
}

void work_pool_close(WorkPool *pool)
{
    g_mutex_lock(&pool->lock);
    pool->is_closed = TRUE;
    g_cond_broadcast(&pool->has_news);
    g_mutex_unlock(&pool->lock);
    for (guint i = 0; i < pool->threads->len; i++)
        g_thread_join(pool->threads->pdata[i]);
}

void work_pool_free(WorkPool *pool)
{
    g_ptr_array_unref(pool->threads);
    g_tree_unref(pool->lines);
    g_cond_clear(&pool->has_news);
    g_mutex_clear(&pool->lock);
    g_free(pool);
}
