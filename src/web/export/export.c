#include "web/export/export.h"

#include "app/skills/ranking_audit.h"
#include "app/skills/rankings.h"
#include "base/text.h"
#include "store/entry_query.h"
#include "store/publication_store.h"
#include "store/record_store.h"
#include "view/skills/ranking_page.h"
#include "web/export/site_folder.h"
#include "web/export/site_links.h"
#include "web/language.h"
#include "web/page_reply.h"

#include <string.h>

/* This is never a file: a frozen copy of it would claim to be Live for ever. */
#define LIVE_RANKING_PATH "/v1/rankings/live"

typedef struct {
    App *app;
    SiteFolder *folder;
    json_t *asked;      /* the names of files, as keys */
    GPtrArray *pending; /* addresses */
    gint64 entries_done, entry_count;
} Export;

static gboolean write_reply(Export *work, const char *name, const Reply *reply, GError **error)
{
    g_autoptr(GMappedFile) mapped = NULL;
    if (reply->file && !(mapped = g_mapped_file_new_from_fd(fileno(reply->file), FALSE, error)))
        return FALSE;
    g_autoptr(GBytes) body = mapped ? g_mapped_file_get_bytes(mapped) : g_bytes_ref(reply->body);
    g_autoptr(GBytes) relinked =
        g_str_has_suffix(name, ".html")
            ? site_relink(body, name, settings_text(work->app->settings, "site.url"), work->pending)
            : NULL;
    return site_folder_write(work->folder, name, relinked ? relinked : body, error);
}

static json_t *query_of(const char *address)
{
    const char *query = strchr(address, '?');
    g_autoptr(GHashTable) pairs =
        query ? g_uri_parse_params(query + 1, -1, "&", G_URI_PARAMS_WWW_FORM, NULL) : NULL;
    if (!pairs)
        return NULL;
    json_t *values = json_object();
    GHashTableIter each;
    g_hash_table_iter_init(&each, pairs);
    for (gpointer key, value; g_hash_table_iter_next(&each, &key, &value);)
        member_set_text(values, key, value);
    return values;
}

/* A route may have nothing for an entry, or refuse it. Only a failure of ours stops the export. */
static gboolean export_address(Export *work, const char *address, GError **error)
{
    g_autofree char *name = site_file_for(address);
    if (!name || member_get(work->asked, name))
        return TRUE;
    member_set(work->asked, name, json_true());

    g_autofree char *path = g_strndup(address, strcspn(address, "?"));
    g_autoptr(json_t) query = query_of(address);
    g_autoptr(Reply) reply =
        route_answer(&(Request){work->app, "GET", path, query, .is_for_export = TRUE});
    if (reply->status >= 500)
        return fail(error, ERROR_UNAVAILABLE, "%s could not be made", address);
    return reply->status != 200 || write_reply(work, name, reply, error);
}

static gboolean export_pending(Export *work, GError **error)
{
    while (work->pending->len > 0) {
        g_autofree char *address = g_ptr_array_steal_index(work->pending, work->pending->len - 1);
        if (!export_address(work, address, error))
            return FALSE;
    }
    return TRUE;
}

/* The routes that take this entry's id; for NULL, those that take nothing. */
static gboolean export_routes(Export *work, const char *id, GError **error)
{
    g_autofree char *escaped = id ? g_uri_escape_string(id, NULL, FALSE) : NULL;
    for (const Route *const *route = routes; *route; route++) {
        g_autoptr(GString) address = g_string_new((*route)->pattern);
        if (!(*route)->is_exported || (id && g_string_replace(address, "{id}", escaped, 1) == 0))
            continue;
        if (!strchr(address->str, '{'))
            g_ptr_array_add(work->pending, g_strdup(address->str));
    }
    return export_pending(work, error);
}

static gboolean export_entry(Entry *entry, gpointer data, GError **error)
{
    Export *work = data;
    app_progress(work->app, "Exporting", ++work->entries_done, work->entry_count);
    return export_routes(work, entry->id, error);
}

/* In place of the server's own ranking page, which would go on saying that it is fresh. */
static gboolean export_ranking_page(Export *work, json_t *context, Locale locale, GError **error)
{
    g_autofree char *address =
        g_strconcat(SKILLS_PATH "?" LANGUAGE_QUERY "=", locale_tag(locale), NULL);
    g_autofree char *name = site_file_for(address);
    g_autoptr(json_t) query = query_of(address);
    g_autoptr(Reply) page =
        page_reply(&(Request){work->app, "GET", SKILLS_PATH, query, .is_for_export = TRUE},
                   "skills-exported", SKILLS_TITLE, context, error);
    member_set(work->asked, name, json_true());
    return page && write_reply(work, name, page, error);
}

static gboolean export_ranking(Export *work, json_t *ranking, const char *api_url, GError **error)
{
    g_autoptr(json_t) context = ranking_page_exported(work->app, ranking, api_url);
    for (Locale locale = 0; locale < LOCALE_COUNT; locale++)
        if (!export_ranking_page(work, context, locale, error))
            return FALSE;
    g_autoptr(Reply) snapshot = reply_json(ranking);
    return write_reply(work, EXPORTED_RANKING_FILE, snapshot, error);
}

/* A long sitemap has numbered parts, to which no page links. */
static gboolean export_sitemap_parts(Export *work, GError **error)
{
    for (int part = 1;; part++) {
        g_autofree char *path = g_strdup_printf("/sitemap-%d.xml", part);
        g_autoptr(Reply) reply = route_answer(&(Request){work->app, "GET", path});
        if (reply->status != 200)
            return reply->status < 500 ||
                   fail(error, ERROR_UNAVAILABLE, "%s could not be made", path);
        if (!write_reply(work, path + 1, reply, error))
            return FALSE;
    }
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
    g_autoptr(json_t) ranking = moment ? ranking_live(app, error) : NULL;
    g_autoptr(json_t) asked = json_object();
    g_autoptr(GPtrArray) pending = g_ptr_array_new_with_free_func(g_free);
    Export work = {app, site, asked, pending};
    EntryQuery everyone = {.sort = SORT_ID};
    SiteCounts counts;
    if (!ranking || !ranking_add_cautions(app, ranking, error) ||
        !note_unpublished_changes(app, error) ||
        !entry_query_count(app->store, &everyone, &work.entry_count, error) ||
        !export_ranking(&work, ranking, api->str, error) || !export_routes(&work, NULL, error) ||
        !export_sitemap_parts(&work, error) ||
        !entry_query_each(app->store, &everyone, export_entry, &work, error) ||
        !site_folder_finish(site, &counts, error))
        return NULL;

    json_t *snapshot = member_get(ranking, "id")
                           ? json_pack("{s:O, s:O}", "id", member_get(ranking, "id"),
                                       "generated_at", member_get(ranking, "generated_at"))
                           : json_null();
    return json_pack("{s:I, s:I, s:I, s:s, s:o}", "files", (json_int_t)counts.files, "bytes",
                     (json_int_t)counts.bytes, "removed", (json_int_t)counts.removed, "api_url",
                     api->str, "ranking", snapshot);
}
