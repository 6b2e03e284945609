/* The scheduled inspection of MCP endpoints. It never starts a program. */
#include "app/jobs/job_kind.h"
#include "app/ledger.h"
#include "app/register/history.h"
#include "app/register/inspection.h"
#include "base/clock.h"
#include "base/json_write.h"
#include "base/processors.h"
#include "base/text.h"
#include "collect/mcp/survey.h"
#include "rules/lifecycle.h"
#include "rules/register/register.h"
#include "rules/releases/entry_packages.h"
#include "store/entry_store.h"

#define ACTOR "assay"

enum {
    BATCH_SIZE = 256,
    SESSIONS_PER_HOST = 4,
};

static gboolean wants(const Entry *entry, G_GNUC_UNUSED const Settings *settings, JobWish *wish)
{
    const char *endpoint = entry_claim(entry, "endpoint");
    gboolean is_awaited = !entry->hidden && lifecycle_state(entry) == STATE_CANDIDATE;
    if (!endpoint || !entry_is_mcp_server(entry) || !(entry_is_public(entry) || is_awaited))
        return FALSE;
    wish->input = g_strdup(endpoint);
    return TRUE;
}

static char *host_of(const Job *job)
{
    g_autoptr(GUri) uri = g_uri_parse(entry_claim(job->entry, "endpoint"),
                                      G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL);
    if (!uri || !g_uri_get_host(uri))
        return g_strdup("");
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    return g_strdup_printf("%s:%d", host, g_uri_get_port(uri));
}

/* A lane is a list of jobs that one thread does in turn. Some hosts serve hundreds of entries,
 * and get only a few lanes. */
static GPtrArray *lanes_of(const GPtrArray *jobs)
{
    GPtrArray *lanes = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(json_t) counts = json_object();
    g_autoptr(json_t) positions = json_object();
    for (guint i = 0; i < jobs->len; i++) {
        g_autofree char *host = host_of(jobs->pdata[i]);
        gint64 count = member_integer(counts, host, 0);
        member_set(counts, host, json_integer(count + 1));
        g_autofree char *lane = g_strdup_printf("%s %d", host, (int)(count % SESSIONS_PER_HOST));
        gint64 position = member_integer(positions, lane, lanes->len);
        member_set(positions, lane, json_integer(position));
        if (position == lanes->len)
            g_ptr_array_add(lanes, g_ptr_array_new());
        g_ptr_array_add(lanes->pdata[position], jobs->pdata[i]);
    }
    return lanes;
}

typedef struct {
    const JobBatch *batch;
    const Scanner *scanner;
    GPtrArray *lanes;
    GAsyncQueue *idle_sandboxes; /* one for each processor, since most threads only wait */
    int next_lane;
} Work;

/* A batch's results wait together, and take a tenth of the memory as text. */
static void keep_result(Job *job, const json_t *inspection)
{
    g_autofree char *text = json_write(inspection, JSON_STYLE_COMPACT);
    job->result = json_pack("{s:s, s:s}", "endpoint", entry_claim(job->entry, "endpoint"),
                            "inspection", text);
    job_done(job);

    /* A first failure is often a passing one. */
    const RegisterState *state = register_state(job->entry);
    if (member_get(inspection, "cause") && state->reachability && !state->cause)
        job->next = clock_now() + HOUR_SECONDS;
}

static void scan(const Work *work, Job *job, const json_t *survey)
{
    g_autoptr(GError) fault = NULL;
    Sandbox *sandbox = g_async_queue_pop(work->idle_sandboxes);
    g_autoptr(json_t) inspection = inspection_in_sandbox(sandbox, work->scanner, survey, &fault);
    g_async_queue_push_front(work->idle_sandboxes, sandbox);
    if (inspection)
        keep_result(job, inspection);
    else
        job_fail(job, "%s", fault->message);
}

static void inspect(const Work *work, NetClient *net, Job *job)
{
    McpTarget target = inspection_target(work->batch->app->settings);
    target.url = entry_claim(job->entry, "endpoint");
    target.net = net;
    target.doubts_silence = TRUE;
    target.stop = work->batch->stop;
    g_autoptr(json_t) survey = mcp_survey(&target, NULL);
    const char *inconclusive = member_text(survey, "inconclusive");
    if (g_cancellable_is_cancelled(work->batch->stop))
        return;
    if (text_equal(inconclusive, "offline")) {
        job_skip(job);
    } else if (inconclusive) {
        job_fail(job, "%s", member_text(survey, "cause"));
    } else {
        scan(work, job, survey);
    }
}

static gpointer work_through_lanes(gpointer data)
{
    Work *work = data;
    const App *app = work->batch->app;
    g_autoptr(NetClient) net = net_client_new(app->settings, app->offline);
    for (int next; (next = g_atomic_int_add(&work->next_lane, 1)) < (int)work->lanes->len;) {
        const GPtrArray *lane = work->lanes->pdata[next];
        for (guint i = 0; i < lane->len && !g_cancellable_is_cancelled(work->batch->stop); i++)
            inspect(work, net, lane->pdata[i]);
    }
    return NULL;
}

static gboolean run(JobBatch *batch, GError **error)
{
    g_autoptr(Scanner) scanner = scanner_new(batch->app->settings, clock_now(), error);
    if (!scanner)
        return FALSE;
    g_autoptr(GPtrArray) lanes = lanes_of(batch->jobs);
    g_autoptr(GAsyncQueue) sandboxes = g_async_queue_new_full((GDestroyNotify)sandbox_free);
    for (guint i = 0; i < processors_usable(); i++)
        g_async_queue_push(sandboxes, sandbox_new(batch->app->settings));
    Work work = {batch, scanner, lanes, sandboxes};
    gint64 wanted = MIN(settings_integer(batch->app->settings, "register.concurrency"), lanes->len);
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    for (gint64 i = 1; i < wanted; i++) {
        GThread *thread = g_thread_try_new("inspect", work_through_lanes, &work, NULL);
        if (thread)
            g_ptr_array_add(helpers, thread);
    }
    work_through_lanes(&work);
    for (guint i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
    return TRUE;
}

static gboolean save(App *app, GPtrArray *jobs, GError **error)
{
    g_autoptr(GPtrArray) unchanged = entries_new();
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        g_autoptr(Entry) entry = NULL;
        if (!entry_store_get(app->store, job->subject, &entry, error))
            return FALSE;
        if (!entry ||
            !text_equal(entry_claim(entry, "endpoint"), member_text(job->result, "endpoint")))
            continue;
        g_autoptr(json_t) inspection =
            json_parse(member_text(job->result, "inspection"), -1, error);
        if (!inspection)
            return FALSE;
        if (inspection_is_unchanged(entry, inspection))
            g_ptr_array_add(unchanged, g_steal_pointer(&entry));
        else if (!inspection_record(app, entry, inspection, ACTOR, error))
            return FALSE;
    }
    g_autoptr(json_t) body = json_object();
    Row row = {ROW_OBSERVATION, TOPIC_INSPECTION_UNCHANGED, ACTOR, body};
    return unchanged->len == 0 || ledger_append_batch(app, unchanged, &row, error);
}

const JobKind inspection_job = {
    .name = INSPECTION_JOB,
    .summary = "Tool lists of MCP servers",
    .wants = wants,
    .period_setting = "register.period_hours",
    .run = run,
    .save = save,
    .batch_size = BATCH_SIZE,
};
