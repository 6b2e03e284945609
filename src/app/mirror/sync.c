#include "app/mirror/sync.h"

#include "app/jobs/job_kind.h"
#include "app/mirror/take_version.h"
#include "base/clock.h"
#include "base/text.h"
#include "formats/registry_page.h"
#include "store/server_version_store.h"

#define SOURCE "mcp_registry"

enum {
    PAGE_ROWS = 100,
    MAX_PAGE_BYTES = 16 * 1024 * 1024,
    PAGE_SECONDS = 120, /* the official registry has taken 25 */
    MAX_REJECTS_NAMED = 100,
    MAX_PAGES = 20000,
    MAX_IDLE_PAGES = 10, /* in a row, that are empty or were seen before */
    /* Rows are stamped before they are committed, so the next sync looks a little further back. */
    OVERLAP_SECONDS = 60,
};

static const Quota quota = {SOURCE, SOURCE};

typedef struct {
    App *app;
    const QuotaFetcher *fetcher;
    const char *url;
    /* {since, finished_at}, and while a pass is under way {cursor, started_at, newest}. */
    json_t *progress;
    json_t *seen; /* cursors, and digests of pages */
    int idle_pages;
    SyncResult *result;
} Sync;

static RegistryPage *fetch_page(Sync *sync, GError **error)
{
    g_autoptr(GString) url = g_string_new(sync->url);
    g_string_append_printf(url, "/v0.1/servers?limit=%d&include_deleted=true", PAGE_ROWS);
    url_add_parameter(url, "updated_since", member_text(sync->progress, "since"));
    url_add_parameter(url, "cursor", member_text(sync->progress, "cursor"));
    NetRequest request = {
        NET_SOURCE, url->str, .max_bytes = MAX_PAGE_BYTES,
        .timeout_seconds =
            MAX(PAGE_SECONDS, settings_number(sync->app->settings, "net.timeout_seconds"))};
    g_autoptr(NetResponse) response = quota_fetch(sync->fetcher, &quota, &request, NULL, error);
    if (!response)
        return NULL;
    if (response->failure != NET_OK)
        return fail_null(error, ERROR_UNAVAILABLE, "%s", response->message);
    /* A cursor that the registry no longer takes would otherwise be tried for ever. */
    if (response->status == 400 || response->status == 422)
        json_object_del(sync->progress, "cursor");
    if (!net_response_is_success(response))
        return fail_null(error, ERROR_UNAVAILABLE, "the registry answered HTTP %d",
                         response->status);

    RegistryPage *page = registry_page_read(response->body->str, response->body->len);
    return page ? page
                : fail_null(error, ERROR_UNAVAILABLE,
                            "the registry's reply is not a list of servers");
}

static gboolean is_first_sight(Sync *sync, Digest digest)
{
    gboolean is_first = !member_get(sync->seen, digest.hex);
    member_set(sync->seen, digest.hex, json_true());
    return is_first;
}

static void finish_pass(json_t *progress)
{
    /* A row that changed behind the cursor did so after the pass began. */
    Instant reached =
        MIN(member_instant(progress, "newest"), member_instant(progress, "started_at"));
    if (reached != INSTANT_UNKNOWN)
        member_set(progress, "since", json_instant(reached - OVERLAP_SECONDS));
    member_set(progress, "finished_at", json_instant(clock_now()));
}

/* Leaves a cursor only if there is more to ask for. */
static void advance(Sync *sync, const RegistryPage *page)
{
    gboolean has_news = json_array_size(page->versions) + json_array_size(page->rejects) > 0 &&
                        is_first_sight(sync, page->rows);
    sync->idle_pages = has_news ? 0 : sync->idle_pages + 1;
    const char *next = page->next_cursor;
    json_object_del(sync->progress, "cursor");
    if (!next)
        finish_pass(sync->progress);
    else if (!is_first_sight(sync, digest_text(next)) || sync->idle_pages >= MAX_IDLE_PAGES)
        sync->result->problem = g_strdup("the registry's pages repeat without end");
    else
        member_set_text(sync->progress, "cursor", next);
}

static void pass_over(const Sync *sync, const char *line)
{
    if (sync->result->invalid++ >= MAX_REJECTS_NAMED)
        return;
    json_array_append_new(sync->result->passed_over, json_text(line));
    app_notice(sync->app, "passed over %s", line);
}

/* Only the database's failure ends the sync. Whatever else keeps a row out is that row's own. */
static gboolean take_row(Sync *sync, Import *import, json_t *body, GError **error)
{
    Instant newest =
        MAX(member_instant(body, "updated_at"), member_instant(sync->progress, "newest"));
    member_set(sync->progress, "newest", json_instant(newest));
    g_autoptr(GError) cause = NULL;
    if (take_server_version(import, body, NULL, &cause))
        return TRUE;
    if (error_code(cause) == ERROR_UNAVAILABLE) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    g_autofree char *line =
        g_strdup_printf("%s: %s", member_text(member_get(body, "server"), "name"), cause->message);
    pass_over(sync, line);
    return TRUE;
}

static gboolean take_rows(Sync *sync, Import *import, const RegistryPage *page, GError **error)
{
    for (size_t i = 0; i < json_array_size(page->rejects); i++)
        pass_over(sync, json_string_value(json_array_get(page->rejects, i)));
    for (size_t i = 0; i < json_array_size(page->versions); i++)
        if (!take_row(sync, import, json_array_get(page->versions, i), error))
            return FALSE;
    return TRUE;
}

static gboolean store_page(Sync *sync, const RegistryPage *page, GError **error)
{
    ImportOptions options = {.admitted = ADMITTED_BY_SYNC, .actor = SOURCE};
    g_autoptr(Import) import = import_begin(sync->app, &options, error);
    if (!import || !take_rows(sync, import, page, error))
        return FALSE;
    advance(sync, page);
    ImportCounts counts;
    if (!registry_progress_put(sync->app->store, sync->url, sync->progress, error) ||
        !import_finish(import, &counts, error))
        return FALSE;
    sync->result->pages++;
    sync->result->counts.added += counts.added;
    sync->result->counts.updated += counts.updated;
    sync->result->counts.unchanged += counts.unchanged;
    return TRUE;
}

static gboolean follow_pages(Sync *sync, GError **error)
{
    SyncResult *result = sync->result;
    do {
        g_autoptr(GError) problem = NULL;
        g_autoptr(RegistryPage) page =
            result->pages < MAX_PAGES ? fetch_page(sync, &problem) : NULL;
        if (!page) {
            result->problem = g_strdup(problem ? problem->message
                                               : "the limit of pages for one sync was reached");
            gboolean has_begun = json_object_get(sync->progress, "newest") != NULL;
            return !has_begun ||
                   registry_progress_put(sync->app->store, sync->url, sync->progress, error);
        }
        if (!store_page(sync, page, error))
            return FALSE;
    } while (member_get(sync->progress, "cursor"));
    return TRUE;
}

void sync_result_clear(SyncResult *result)
{
    json_decref(result->passed_over);
    g_free(result->problem);
}

gboolean registry_sync(App *app, const QuotaFetcher *fetcher, gboolean from_start,
                       SyncResult *result, GError **error)
{
    *result = (SyncResult){.passed_over = json_array()};
    const char *url = settings_text(app->settings, "sources." SOURCE "_url");
    g_autoptr(json_t) progress =
        from_start ? json_object() : registry_progress_get(app->store, url, error);
    if (!progress)
        return FALSE;
    if (!member_get(progress, "cursor"))
        member_set(progress, "started_at", json_instant(clock_now()));
    g_autoptr(json_t) seen = json_object();
    return follow_pages(&(Sync){app, fetcher, url, progress, seen, .result = result}, error);
}

/* Tens of thousands of servers are not brought in unasked: the job follows a first `assay sync`. */
static gboolean plan_sync(App *app, JobPlan *plan, GError **error)
{
    g_autoptr(json_t) progress = registry_progress_get(
        app->store, settings_text(app->settings, "sources." SOURCE "_url"), error);
    if (json_object_size(progress) > 0 &&
        settings_integer(app->settings, "registry.sync_hours") > 0)
        job_plan_add(plan, "servers", (JobWish){0});
    return progress != NULL;
}

static gboolean run_sync(JobBatch *batch, GError **error)
{
    g_auto(SyncResult) result = {0};
    gboolean stored = registry_sync(batch->app, batch->fetcher, FALSE, &result, error);
    const char *problem = result.problem;
    if (!stored || g_cancellable_is_cancelled(batch->stop))
        return stored;
    if (problem)
        job_fail(batch->jobs->pdata[0], "the sync is partial: %s", problem);
    else
        job_done(batch->jobs->pdata[0]);
    return TRUE;
}

const JobKind registry_sync_job = {
    SOURCE,
    "Servers of the MCP registry",
    .plan = plan_sync,
    .period_setting = "registry.sync_hours",
    .run = run_sync,
};
