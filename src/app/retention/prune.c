#include "app/retention/prune.h"

#include "app/jobs/job_kind.h"
#include "app/retention/horizon.h"
#include "app/retention/thinning.h"
#include "base/wait.h"
#include "rules/summary.h"
#include "store/blob_pruning.h"
#include "store/entry_query.h"
#include "store/projection.h"
#include "store/pruning.h"
#include "store/record_store.h"

enum {
    TURN_MICROSECONDS = 200 * 1000,
    PAUSE_MS = 5, /* in which a waiting writer takes the lock */
    PERIOD_DAYS = 7,
};

typedef struct {
    App *app;
    GCancellable *stop;
    Pruned *pruned;
    Transaction *turn;
    gint64 turn_ends;
    gint64 batches_before; /* no entry has a batch row below this */
    json_t *suspects;
    gint64 visited;
    gint64 to_visit;
} Pruner;

static void pruner_clear(Pruner *pruner)
{
    transaction_end(pruner->turn);
    json_decref(pruner->suspects);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pruner, pruner_clear)

static gboolean end_turn(Pruner *pruner, GError **error)
{
    g_autoptr(Transaction) turn = g_steal_pointer(&pruner->turn);
    return !turn || (pruning_forbid(pruner->app->store, error) && transaction_commit(turn, error));
}

/* Sees that a transaction is open, and that none keeps other writers waiting long. */
static gboolean take_turn(Pruner *pruner, GError **error)
{
    if (pruner->turn && g_get_monotonic_time() < pruner->turn_ends)
        return TRUE;
    if (!end_turn(pruner, error))
        return FALSE;
    if (!wait_unless_stopped(PAUSE_MS, pruner->stop))
        return fail(error, ERROR_UNAVAILABLE, "stopped; the next run removes the rest");
    pruner->turn = store_begin_light_write(pruner->app->store, error);
    pruner->turn_ends = g_get_monotonic_time() + TURN_MICROSECONDS;
    return pruner->turn && pruning_allow(pruner->app->store, error);
}

static gboolean suspect_bodies(Pruner *pruner, const GPtrArray *rows, const GPtrArray *removed,
                               GError **error)
{
    g_autoptr(json_t) bodies = json_array();
    for (guint i = 0; i < removed->len; i++)
        json_array_append(bodies, ((Row *)removed->pdata[i])->body);
    for (guint i = 0; i < rows->len; i++)
        if (row_is_about(rows->pdata[i], TOPIC_SUMMARY))
            json_array_append(bodies, ((Row *)rows->pdata[i])->body);
    return blobs_suspect(pruner->app->store, bodies, pruner->suspects, error);
}

static gboolean thin_record(Pruner *pruner, const char *id, GError **error)
{
    Store *store = pruner->app->store;
    gint64 position = pruner->pruned->horizon.position;
    g_autoptr(GPtrArray) rows = record_rows_of(store, id, position, error);
    g_autoptr(GPtrArray) retractions = rows ? record_retractions_of(store, id, error) : NULL;
    if (!retractions)
        return FALSE;
    g_auto(Thinning) plan = thinning_plan(id, rows, retractions, position);
    pruner->batches_before = MIN(pruner->batches_before, plan.before);
    pruner->pruned->rows += plan.removed->len;
    return plan.removed->len == 0 ||
           (suspect_bodies(pruner, rows, plan.removed, error) &&
            prune_rows(store, plan.entry, plan.removed, &plan.summary, error) &&
            projections_forget(store, plan.entry, plan.removed, &plan.summary, error));
}

static gboolean prune_entry(const char *id, gpointer data, GError **error)
{
    Pruner *pruner = data;
    Pruned *pruned = pruner->pruned;
    pruner->visited++;
    app_progress(pruner->app, "Pruning", pruner->visited, MAX(pruner->to_visit, pruner->visited));
    return take_turn(pruner, error) &&
           prune_documents(pruner->app->store, id, pruned->horizon.entries_from, &pruned->documents,
                           error) &&
           (pruned->horizon.position == 0 || thin_record(pruner, id, error));
}

static gboolean remove_expired(App *app, GCancellable *stop, Pruned *pruned, GError **error)
{
    Store *store = app->store;
    g_auto(Pruner) pruner = {app, stop, pruned, .batches_before = pruned->horizon.position,
                             .suspects = json_object()};
    if (!entry_query_count(store, &(EntryQuery){.include_private = TRUE}, &pruner.to_visit,
                           error) ||
        !record_each_entry_id(store, prune_entry, &pruner, error))
        return FALSE;
    for (gint64 next = 0; next < pruner.batches_before;)
        if (!take_turn(&pruner, error) ||
            !prune_batch_rows(store, &next, pruner.batches_before, error))
            return FALSE;
    if (!take_turn(&pruner, error) ||
        !prune_rankings(store, pruned->horizon.record_from, &pruned->rankings, error) ||
        !end_turn(&pruner, error) || !blobs_prune(store, pruner.suspects, error))
        return FALSE;
    pruned->bodies = (gint64)json_object_size(pruner.suspects);
    return TRUE;
}

gboolean prune(App *app, const PruneOptions *options, Pruned *pruned, GError **error)
{
    *pruned = (Pruned){0};
    Horizon present;
    if (!horizon_get(app->store, &present, error) ||
        !horizon_wanted(app, &present, options->keep_from, &pruned->horizon, error))
        return FALSE;
    if (options->dry_run || pruned->horizon.entries_from == 0)
        return TRUE;
    return (horizons_equal(&present, &pruned->horizon) ||
            horizon_move(app, &present, &pruned->horizon, error)) &&
           remove_expired(app, options->stop, pruned, error);
}

/* There is no job until something is old enough to go. */
static gboolean plan_job(App *app, JobPlan *plan, GError **error)
{
    Pruned pruned;
    if (!prune(app, &(PruneOptions){.dry_run = TRUE}, &pruned, error))
        return FALSE;
    if (pruned.horizon.entries_from > 0)
        job_plan_add(plan, "registry", (JobWish){0});
    return TRUE;
}

/* It writes as it goes, which is safe since doing it twice removes nothing more. */
static gboolean run_job(JobBatch *batch, GError **error)
{
    Pruned pruned;
    if (prune(batch->app, &(PruneOptions){.stop = batch->stop}, &pruned, error))
        job_done(batch->jobs->pdata[0]);
    else if (g_cancellable_is_cancelled(batch->stop))
        g_clear_error(error);
    else
        return FALSE;
    return TRUE;
}

const JobKind retention_job = {
    .name = "retention",
    .summary = "Removal of old history",
    .plan = plan_job,
    .period_seconds = PERIOD_DAYS * DAY_SECONDS,
    .run = run_job,
    .is_local = TRUE,
};
