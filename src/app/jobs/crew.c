#include "app/jobs/crew.h"

#include "sandbox/sandbox.h"

/* What a thread works with. These outlive batches, so that connections are used again. */
typedef struct {
    App *app;
    NetClient *net;
    Sandbox *sandbox;
    QuotaFetcher fetcher;
} ThreadTools;

struct Crew {
    const App *app;
    GCancellable *halt;
    GAsyncQueue *ended; /* of Batch */

    GQueue free_tool_sets;
    gint64 threads_left;

    ThreadTools *loop_tools;
    GThread *loop_thread;
    GAsyncQueue *to_start; /* of Batch */
    /* The loop's own. */
    GHashTable *in_flight;
    GQueue finishing;
};

typedef struct {
    JobBatch shared; /* first, so that job_batch_finish() can find the rest */
    Crew *crew;
    const JobKind *kind;
    ThreadTools *tools; /* of a blocking batch */
    GThread *thread;    /* likewise */
} Batch;

static ThreadTools *tools_new(const Crew *crew, GError **error)
{
    App *app = app_clone(crew->app, error);
    if (!app)
        return NULL;
    NetClient *net = net_client_new(app->settings, app->offline);
    ThreadTools *tools = g_new(ThreadTools, 1);
    *tools = (ThreadTools){app,
                           net,
                           sandbox_new(app->settings),
                           {app->store, net, app->settings, crew->halt, json_object()}};
    return tools;
}

static void tools_free(gpointer data)
{
    ThreadTools *tools = data;
    json_decref(tools->fetcher.unwritten);
    sandbox_free(tools->sandbox);
    net_client_free(tools->net);
    app_free(tools->app);
    g_free(tools);
}

Crew *crew_new(const App *app)
{
    Crew *crew = g_new(Crew, 1);
    *crew = (Crew){
        .app = app,
        .halt = g_cancellable_new(),
        .ended = g_async_queue_new(),
        .threads_left = settings_integer(app->settings, "jobs.threads"),
        .to_start = g_async_queue_new(),
        .in_flight = g_hash_table_new(NULL, NULL),
    };
    return crew;
}

void crew_free(Crew *crew)
{
    crew_halt(crew);
    g_clear_pointer(&crew->loop_thread, g_thread_join);
    g_clear_pointer(&crew->loop_tools, tools_free);
    g_queue_clear_full(&crew->free_tool_sets, tools_free);
    g_hash_table_unref(crew->in_flight);
    g_async_queue_unref(crew->to_start);
    g_async_queue_unref(crew->ended);
    g_object_unref(crew->halt);
    g_free(crew);
}

/* Hands the batch back with an outcome for each job, unless a halt cut it short. */
static void end_batch(Batch *batch, const GError *error)
{
    gboolean is_halted = g_cancellable_is_cancelled(batch->crew->halt);
    for (guint i = 0; i < batch->shared.jobs->len; i++) {
        Job *job = batch->shared.jobs->pdata[i];
        g_clear_pointer(&job->entry, entry_free);
        if (is_halted && job->outcome != JOB_DONE) {
            job->outcome = JOB_UNFINISHED;
            g_clear_pointer(&job->result, json_decref);
        } else if (job->outcome == JOB_UNFINISHED) {
            job_fail(job, "%s", error ? error->message : "the job gave no result");
        }
    }
    g_async_queue_push(batch->crew->ended, batch);
}

static gpointer run_blocking_batch(gpointer data)
{
    Batch *batch = data;
    g_autoptr(GError) error = NULL;
    gboolean done = job_kind_run(batch->kind, &batch->shared, &error);
    /* These counts are only for reports. If the store fails, they wait for the next batch.
     */
    g_autoptr(GError) unwritten = NULL;
    if (!quota_flush(batch->shared.fetcher, &unwritten))
        g_debug("request counts are not written: %s", unwritten->message);
    end_batch(batch, done ? NULL : error);
    return NULL;
}

void job_batch_finish(JobBatch *batch)
{
    Crew *crew = ((Batch *)batch)->crew;
    if (g_hash_table_remove(crew->in_flight, batch))
        g_queue_push_tail(&crew->finishing, batch);
}

static void end_finished_batches(Crew *crew)
{
    for (Batch *batch; (batch = g_queue_pop_head(&crew->finishing));) {
        if (batch->shared.state && batch->shared.free_state)
            batch->shared.free_state(batch->shared.state);
        end_batch(batch, NULL);
    }
}

static gpointer run_loop(gpointer data)
{
    Crew *crew = data;
    while (!g_cancellable_is_cancelled(crew->halt)) {
        for (Batch *batch; (batch = g_async_queue_try_pop(crew->to_start));) {
            g_hash_table_add(crew->in_flight, batch);
            batch->kind->start(&batch->shared);
        }
        end_finished_batches(crew);
        net_wait(crew->loop_tools->net, 1);
    }

    for (Batch *batch; (batch = g_async_queue_try_pop(crew->to_start));)
        end_batch(batch, NULL);
    g_autoptr(GList) abandoned = g_hash_table_get_keys(crew->in_flight);
    for (GList *each = abandoned; each; each = each->next)
        job_batch_finish(each->data);
    end_finished_batches(crew);
    return NULL;
}

static void do_nothing(G_GNUC_UNUSED gpointer data)
{
}

static void wake_loop(const Crew *crew)
{
    if (crew->loop_tools)
        net_post(crew->loop_tools->net, do_nothing, NULL);
}

gboolean crew_has_room(const Crew *crew, const JobKind *kind)
{
    return kind->start || crew->threads_left > 0;
}

static ThreadTools *find_tools(Crew *crew, const JobKind *kind, GError **error)
{
    if (!kind->start)
        return crew->free_tool_sets.length > 0 ? g_queue_pop_head(&crew->free_tool_sets)
                                               : tools_new(crew, error);
    if (!crew->loop_tools && (crew->loop_tools = tools_new(crew, error)))
        crew->loop_thread = g_thread_new("job loop", run_loop, crew);
    return crew->loop_tools;
}

gboolean crew_begin(Crew *crew, const JobKind *kind, GPtrArray *jobs, GError **error)
{
    ThreadTools *tools = find_tools(crew, kind, error);
    if (!tools)
        return FALSE;
    Batch *batch = g_new(Batch, 1);
    *batch =
        (Batch){{g_ptr_array_ref(jobs), tools->app, tools->net, tools->sandbox, NULL, crew->halt},
                crew,
                kind};
    if (kind->start) {
        g_async_queue_push(crew->to_start, batch);
        wake_loop(crew);
        return TRUE;
    }
    crew->threads_left--;
    batch->tools = tools;
    batch->shared.fetcher = &tools->fetcher;
    batch->thread = g_thread_new("job", run_blocking_batch, batch);
    return TRUE;
}

GPtrArray *crew_collect(Crew *crew, gint64 wait_ms, const JobKind **kind)
{
    g_autofree Batch *batch = g_async_queue_timeout_pop(crew->ended, (guint64)wait_ms * 1000);
    if (!batch)
        return NULL;
    if (batch->thread) {
        g_thread_join(batch->thread);
        g_queue_push_head(&crew->free_tool_sets, batch->tools);
        crew->threads_left++;
    }
    *kind = batch->kind;
    return batch->shared.jobs;
}

void crew_halt(Crew *crew)
{
    g_cancellable_cancel(crew->halt);
    wake_loop(crew);
}
