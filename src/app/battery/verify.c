#include "app/battery/verify.h"

#include "app/battery/runs.h"
#include "app/find.h"
#include "base/clock.h"
#include "base/text.h"
#include "collect/battery/probe.h"
#include "formats/agent_card.h"
#include "formats/json_stream.h"
#include "formats/roster.h"
#include "formats/text_file.h"
#include "rules/battery/verification.h"
#include "store/entry_query.h"

enum {
    ENTRIES_IN_A_PAGE = 32,
    RUNS_IN_A_TRANSACTION = 128,
};

/* Runs are also saved once none has ended for this long. */
#define LULL_SECONDS 0.1

typedef struct {
    App *app;
    NetClient *net;
    Sandbox *sandbox;
    RunListener listener;
    gpointer data;
    VerifyTotals *totals;
    gboolean is_recorded;

    gboolean has_more_pages;
    char *cursor;
    GHashTable *probing; /* a set of Task */
    GPtrArray *ended;    /* of Task, not yet saved */
    NetTimer *save_timer;
    gint64 started, reported, unread;
} Verifying;

typedef struct {
    Verifying *work;
    char *id;
    Probe *probe; /* until it ends */
    json_t *run;
    VerificationStatus status;
} Task;

static void task_free(gpointer data)
{
    Task *task = data;
    g_clear_pointer(&task->probe, probe_cancel);
    json_decref(task->run);
    g_free(task->id);
    g_free(task);
}

static Verifying verifying_begin(App *app, RunListener listener, gpointer data,
                                 VerifyTotals *totals)
{
    *totals = (VerifyTotals){0};
    return (Verifying){app,
                       net_client_new(app->settings, app->offline),
                       sandbox_new(app->settings),
                       listener,
                       data,
                       totals,
                       .probing = g_hash_table_new_full(NULL, NULL, task_free, NULL),
                       .ended = g_ptr_array_new_with_free_func(task_free)};
}

static void verifying_clear(Verifying *work)
{
    g_hash_table_unref(work->probing);
    g_ptr_array_unref(work->ended);
    sandbox_free(work->sandbox);
    net_client_free(work->net);
    g_free(work->cursor);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verifying, verifying_clear)

static void on_save_due(gpointer work)
{
    ((Verifying *)work)->save_timer = NULL;
}

static void on_probe_done(const ProbeResult *result, gpointer data)
{
    Task *task = data;
    Verifying *work = task->work;
    task->probe = NULL;
    task->run = json_incref(result->run);
    work->totals->own_faults += result->own_fault != NET_OK;
    g_hash_table_steal(work->probing, task);
    g_ptr_array_add(work->ended, task);
    g_clear_pointer(&work->save_timer, net_timer_cancel);
    work->save_timer = net_timer_start(work->net, LULL_SECONDS, on_save_due, work);
}

static void start_task(Verifying *work, const char *id, json_t *claims)
{
    if (!member_text(claims, "homepage")) {
        app_notice(work->app, "%s declares no homepage, so there is nothing to check", id);
        return;
    }
    Task *task = g_new(Task, 1);
    *task = (Task){work, g_strdup(id),
                   probe_start(work->net, work->sandbox, claims, on_probe_done, task)};
    g_hash_table_add(work->probing, task);
    work->started++;
}

static gboolean start_page(Verifying *work, GError **error)
{
    g_autofree char *cursor = g_steal_pointer(&work->cursor);
    EntryQuery query = {
        .include_private = TRUE, .sort = SORT_ID, .cursor = cursor, .limit = ENTRIES_IN_A_PAGE};
    g_autoptr(GPtrArray) page = entry_query_page(work->app->store, &query, &work->cursor, error);
    for (guint i = 0; page && i < page->len; i++) {
        const Entry *entry = page->pdata[i];
        work->unread--;
        if (verification_is_scheduled(entry))
            start_task(work, entry->id, entry->claims);
    }
    work->has_more_pages = work->cursor != NULL;
    return page != NULL;
}

static gboolean save_ended(Verifying *work, GError **error)
{
    RuleContext context = app_rule_context(work->app);
    g_autoptr(Transaction) transaction = store_begin_write(work->app->store, error);
    for (guint i = 0; transaction && i < work->ended->len; i++) {
        Task *task = work->ended->pdata[i];
        g_autoptr(Entry) entry = battery_save_run(work->app, task->id, task->run, error);
        if (!entry)
            return FALSE;
        task->status = verification_status(verification_standing(entry), &context);
    }
    return transaction && transaction_commit(transaction, error);
}

static gboolean report_ended(Verifying *work, GError **error)
{
    g_clear_pointer(&work->save_timer, net_timer_cancel);
    if (work->is_recorded && !save_ended(work, error))
        return FALSE;
    for (guint i = 0; i < work->ended->len; i++) {
        const Task *task = work->ended->pdata[i];
        RunOutcome outcome = run_outcome(task->run);
        VerificationStatus status =
            work->is_recorded ? task->status : verification_first_status(outcome);
        member_set_text(task->run, "id", task->id);
        member_set_text(task->run, "status", verification_status_names[status]);
        work->totals->outcomes[outcome]++;
        work->listener(task->run, work->data);
    }
    work->reported += work->ended->len;
    g_ptr_array_set_size(work->ended, 0);
    app_progress(work->app, "Checking", work->reported, work->started + MAX(work->unread, 0));
    return TRUE;
}

static gboolean verifying_finish(Verifying *work, GError **error)
{
    while (work->has_more_pages || g_hash_table_size(work->probing) > 0) {
        if (work->has_more_pages && net_backlog(work->net) < ENTRIES_IN_A_PAGE) {
            if (!start_page(work, error))
                return FALSE;
            continue;
        }
        net_wait(work->net, 1);
        gboolean is_due = work->ended->len >= (work->save_timer ? RUNS_IN_A_TRANSACTION : 1);
        if (is_due && !report_ended(work, error))
            return FALSE;
    }
    return report_ended(work, error);
}

gboolean verify_entries(App *app, const char *const *references, RunListener listener,
                        gpointer data, VerifyTotals *totals, GError **error)
{
    g_auto(Verifying) work = verifying_begin(app, listener, data, totals);
    work.is_recorded = TRUE;
    work.has_more_pages = !*references;
    if (work.has_more_pages &&
        !entry_query_count(app->store, &(EntryQuery){.include_private = TRUE}, &work.unread, error))
        return FALSE;
    /* Nothing is sent until the loop runs, so an unknown reference stops it all. */
    g_autoptr(json_t) seen = json_object();
    for (; *references; references++) {
        g_autoptr(Entry) entry = find_entry(app, *references, error);
        if (!entry)
            return FALSE;
        if (!member_get(seen, entry->id))
            start_task(&work, entry->id, entry->claims);
        member_set(seen, entry->id, json_true());
    }
    return verifying_finish(&work, error);
}

static void start_listing(Verifying *work, json_t *claims)
{
    static const char *const names[] = {"id", "name", "homepage", "repo"};
    const char *label = NULL;
    for (size_t i = 0; !label && i < G_N_ELEMENTS(names); i++)
        label = member_text(claims, names[i]);
    start_task(work, label ? label : "the listing", claims);
}

static gboolean start_row(const RosterRow *row, gpointer work, GError **error G_GNUC_UNUSED)
{
    start_listing(work, row->claims);
    return TRUE;
}

static gboolean start_card(json_t *card, gint64 line G_GNUC_UNUSED, gpointer work, GError **error)
{
    g_autoptr(json_t) claims = agent_card_claims(card, error);
    if (claims)
        start_listing(work, claims);
    return claims != NULL;
}

/* A misspelt member would otherwise show only as a skipped check. */
static void report_unknown_members(const App *app, json_t *unknown)
{
    static const char *const of_a_submission[] = {"domain", "nonce", "token", NULL};
    g_auto(GStrv) columns = roster_columns();
    for (void *at = json_object_iter(unknown); at; at = json_object_iter_next(unknown, at)) {
        g_autofree char *name = text_shorten(json_object_iter_key(at), 60);
        const char *nearest = text_nearest(name, (const char *const *)columns);
        if (nearest)
            app_notice(app, "warning: '%s' is ignored; did you mean '%s'?", name, nearest);
        else if (!g_strv_contains(of_a_submission, name))
            app_notice(app, "warning: '%s' is not part of a listing, and is ignored", name);
    }
}

static gboolean start_file(Verifying *work, FILE *file, const char *path, GError **error)
{
    g_autoptr(json_t) members = json_stream_first_members(file);
    if (members && agent_card_recognise(members)) {
        gboolean is_read = json_stream_each(file, (const char *[]){NULL}, start_card, work, error);
        g_prefix_error(error, "%s: ", path);
        return is_read;
    }
    g_autoptr(json_t) unknown = json_object();
    RosterOptions options = {.now = clock_now()};
    if (!roster_each(file, path, &options, start_row, work, unknown, error))
        return FALSE;
    report_unknown_members(work->app, unknown);
    return TRUE;
}

gboolean verify_file(App *app, const char *path, RunListener listener, gpointer data,
                     VerifyTotals *totals, GError **error)
{
    g_auto(Verifying) work = verifying_begin(app, listener, data, totals);
    g_autoptr(FILE) file = text_file_open_as(path, app->encoding, error);
    if (!file || !start_file(&work, file, path, error))
        return FALSE;
    if (work.started == 0)
        return fail(error, ERROR_INPUT, "%s has no listing with a homepage", path);
    return verifying_finish(&work, error);
}
