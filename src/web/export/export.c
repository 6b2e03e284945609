#include "web/export/export.h"

#include "app/skills/ranking_audit.h"
#include "app/skills/rankings.h"
#include "base/processors.h"
#include "base/text.h"
#include "store/changes.h"
#include "store/entry_query.h"
#include "store/publication_store.h"
#include "store/read_memory.h"
#include "store/record_store.h"
#include "view/skills/ranking_page.h"
#include "web/export/crawler.h"
#include "web/page_reply.h"

#include <string.h>

/* This is never a file: a frozen copy of it would claim to be Live for ever. */
#define LIVE_RANKING_PATH "/v1/rankings/live"

enum {
    MAX_THREADS = 8,
    ENTRIES_A_TURN = 25,
};

/* The work, from which each thread takes its next part. */
typedef struct {
    App *app;
    SiteFolder *folder;
    KeptEntries *kept;
    GMutex lock; /* of the rest */
    const Route *const *next_route;
    char *cursor;
    gboolean has_more_entries;
    gint64 entries_taken, entry_count;
    GError *failure;
} Export;

/* A thread, with its own connection to the same moment of the store. */
typedef struct {
    Export *work;
    App *app;
    Transaction *moment;
    GThread *thread;
} ExportThread;

/* The next of the routes that take nothing, or NULL. */
static const char *take_address(Export *work)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&work->lock);
    while (*work->next_route && !work->failure) {
        const Route *route = *work->next_route++;
        if (route->is_exported && !strchr(route->pattern, '{'))
            return route->pattern;
    }
    return NULL;
}

/* Empty when none is left. The caller unrefs. */
static GPtrArray *take_entries(Export *work, Store *store, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&work->lock);
    if (!work->has_more_entries || work->failure)
        return entries_new();
    app_progress(work->app, "Exporting", work->entries_taken, work->entry_count + 1);
    work->entries_taken = MIN(work->entries_taken + ENTRIES_A_TURN, work->entry_count);
    g_autofree char *cursor = g_steal_pointer(&work->cursor);
    EntryQuery query = {.sort = SORT_ID, .cursor = cursor, .limit = ENTRIES_A_TURN};
    GPtrArray *entries = entry_query_page(store, &query, &work->cursor, error);
    work->has_more_entries = work->cursor != NULL;
    return entries;
}

static gboolean export_parts(Export *work, App *app, Crawler *crawler, GError **error)
{
    for (const char *address; (address = take_address(work));)
        if (!crawler_export_address(crawler, address, error))
            return FALSE;
    for (;;) {
        g_autoptr(GPtrArray) entries = take_entries(work, app->store, error);
        if (!entries || entries->len == 0)
            return entries != NULL;
        for (guint i = 0; i < entries->len; i++)
            if (!crawler_export_entry(crawler, entries->pdata[i], error))
                return FALSE;
    }
}

static gpointer take_part(gpointer data)
{
    const ExportThread *helper = data;
    Export *work = helper->work;
    g_autoptr(Crawler) crawler = crawler_new(helper->app, work->folder, work->kept);
    g_autoptr(GError) failure = NULL;
    gboolean is_done = export_parts(work, helper->app, crawler, &failure);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&work->lock);
    if (!is_done && !work->failure)
        work->failure = g_steal_pointer(&failure);
    return NULL;
}

static void helper_free(gpointer data)
{
    ExportThread *helper = data;
    if (helper->thread)
        g_thread_join(helper->thread);
    g_clear_pointer(&helper->moment, transaction_end);
    app_free(helper->app);
    g_free(helper);
}

/* Names all that a reader's transaction shows of the registry. The caller unrefs. */
static json_t *describe_moment(Store *store)
{
    gint64 head;
    StorePlace place;
    g_autoptr(json_t) publication = NULL;
    if (!record_head(store, &head, NULL) || !changes_place(store, &place, NULL) ||
        !publication_get(store, PUBLICATION_LATEST, &publication, NULL))
        return NULL;
    return json_pack("[I, s, O?]", (json_int_t)head, place.shared.hex, publication);
}

/* One that cannot connect, or that comes after another's commit, is done without. The caller
 * unrefs, which waits for their threads. */
static GPtrArray *find_helpers(Export *work)
{
    GPtrArray *helpers = g_ptr_array_new_with_free_func(helper_free);
    g_autoptr(json_t) ours = describe_moment(work->app->store);
    for (guint i = 1; ours && i < MIN(processors_usable(), MAX_THREADS); i++) {
        ExportThread *helper = g_new(ExportThread, 1);
        *helper = (ExportThread){work, app_clone(work->app, NULL)};
        helper->moment = helper->app ? store_begin_read(helper->app->store, NULL) : NULL;
        g_autoptr(json_t) theirs = helper->moment ? describe_moment(helper->app->store) : NULL;
        if (!theirs || !json_same(ours, theirs)) {
            helper_free(helper);
            break;
        }
        read_memory_start(helper->app->store);
        helper->app->reporter = work->app->reporter;
        g_ptr_array_add(helpers, helper);
    }
    return helpers;
}

/* In place of the server's own ranking page, which would go on saying that it is fresh. */
static gboolean export_ranking(App *app, Crawler *crawler, json_t *ranking, const char *api_url,
                               GError **error)
{
    g_autoptr(json_t) context = ranking_page_exported(app, ranking, api_url);
    g_autoptr(Reply) page = page_reply(&(Request){app, "GET", SKILLS_PATH, .is_for_export = TRUE},
                                       "skills-exported", SKILLS_TITLE, context, error);
    g_autoptr(Reply) snapshot = reply_json(ranking);
    return page && crawler_put(crawler, SKILLS_PATH, page, error) &&
           crawler_write_file(crawler, EXPORTED_RANKING_FILE, snapshot, error);
}

/* A long sitemap has numbered parts, to which no page links. */
static gboolean export_sitemap_parts(App *app, Crawler *crawler, GError **error)
{
    for (int part = 1;; part++) {
        g_autofree char *path = g_strdup_printf("/sitemap-%d.xml", part);
        g_autoptr(Reply) reply = route_answer(&(Request){app, "GET", path});
        if (reply->status != 200)
            return reply->status < 500 ||
                   fail(error, ERROR_UNAVAILABLE, "%s could not be made", path);
        if (!crawler_write_file(crawler, path + 1, reply, error))
            return FALSE;
    }
}

static gboolean export_all(Export *work, json_t *ranking, const char *api_url, GError **error)
{
    read_memory_start(work->app->store);
    g_autoptr(GPtrArray) helpers = find_helpers(work);
    g_autoptr(Crawler) crawler = crawler_new(work->app, work->folder, work->kept);
    if (!entry_query_count(work->app->store, &(EntryQuery){0}, &work->entry_count, error) ||
        !export_ranking(work->app, crawler, ranking, api_url, error) ||
        !export_sitemap_parts(work->app, crawler, error))
        return FALSE;

    g_mutex_init(&work->lock);
    for (guint i = 0; i < helpers->len; i++) {
        ExportThread *helper = helpers->pdata[i];
        helper->thread = g_thread_try_new("export", take_part, helper, NULL);
    }
    take_part(&(ExportThread){work, work->app});
    g_ptr_array_set_size(helpers, 0);
    g_mutex_clear(&work->lock);
    g_free(work->cursor);
    app_progress(work->app, "Exporting", 1, 1);
    if (!work->failure)
        return crawler_follow_links(crawler, error);
    g_propagate_error(error, work->failure);
    return FALSE;
}

static gboolean note_unpublished_changes(App *app, GError **error)
{
    g_autoptr(json_t) publication = NULL;
    gint64 head = 0;
    if (!publication_get(app->store, PUBLICATION_LATEST, &publication, error) ||
        !record_head(app->store, &head, error))
        return FALSE;
    if (head > member_integer(member_get(publication, "manifest"), "position", 0))
        app_notice(app, "the pages show changes that no publication signs yet; run `assay publish` "
                        "and export again");
    return TRUE;
}

json_t *export_site(App *app, const char *folder, const char *api_url, GError **error)
{
    if (api_url && !text_is_web_url(api_url))
        return fail_null(error, ERROR_INPUT, "'%s' is not an http or https address", api_url);
    const char *server = api_url ? api_url : settings_text(app->settings, "site.url");
    g_autoptr(GString) api = g_string_new(server);
    while (g_str_has_suffix(api->str, "/"))
        g_string_truncate(api, api->len - 1);
    if (!g_str_has_suffix(api->str, LIVE_RANKING_PATH))
        g_string_append(api, LIVE_RANKING_PATH);

    g_autoptr(SiteFolder) site = site_folder_open(folder, error);
    g_autoptr(Transaction) moment = site ? store_begin_read(app->store, error) : NULL;
    g_autoptr(KeptEntries) kept = moment ? kept_entries_open(app, folder, error) : NULL;
    g_autoptr(json_t) ranking = kept ? ranking_live(app, error) : NULL;
    Export work = {app, site, kept, .next_route = routes, .has_more_entries = TRUE};
    SiteCounts counts;
    if (!ranking || !ranking_add_cautions(app, ranking, error) ||
        !note_unpublished_changes(app, error) || !export_all(&work, ranking, api->str, error) ||
        !site_folder_finish(site, &counts, error) || !kept_entries_save(kept, error))
        return NULL;

    json_t *snapshot = member_get(ranking, "id")
                           ? json_pack("{s:O, s:O}", "id", member_get(ranking, "id"),
                                       "generated_at", member_get(ranking, "generated_at"))
                           : json_null();
    return json_pack("{s:I, s:I, s:I, s:s, s:o}", "files", (json_int_t)counts.files, "bytes",
                     (json_int_t)counts.bytes, "removed", (json_int_t)counts.removed, "api_url",
                     api->str, "ranking", snapshot);
}
