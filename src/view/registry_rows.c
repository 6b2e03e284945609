#include "view/registry_rows.h"

#include "app/find.h"
#include "app/lookup/registry_policy.h"
#include "base/text.h"
#include "store/server_shortlist.h"
#include "view/company/allowed_rows.h"
#include "view/entry_json.h"
#include "view/releases/listed_releases.h"

#include <string.h>

static json_t *our_results(App *app, const Policy *policy, const json_t *found, GError **error)
{
    const char *id = member_text(found, "entry"), *target = member_text(found, "target");
    g_autoptr(Entry) entry = find_public_entry(app, id, error);
    if (!entry)
        return NULL;
    RuleContext context = app_rule_context(app);
    g_autoptr(json_t) document = entry_document(entry, &context);
    g_autoptr(LookupMatch) match =
        target ? lookup_find(app->store, target, KIND_MCP, policy, &context, error) : NULL;
    if (target && !match)
        return NULL;

    json_t *results =
        json_pack("{s:s, s:O, s:O, s:O?, s:O?, s:O?}", "id", id, "state",
                  member_get(member_get(document, "lifecycle"), "state"), "trust",
                  member_get(document, "trust"), "register", member_get(document, "register"),
                  "verification", member_get(member_get(document, "verification"), "status"),
                  "observedAt", member_get(document, "observed_at"));
    g_autofree char *url = app_entry_url(app, "/agents/", id, "");
    member_set_text(results, "url", url);
    g_autoptr(Evidence) own = match ? NULL : evidence_read(document);
    g_autoptr(Ruling) judged =
        policy_rule(policy, &(PolicySubject){match ? match->evidence : own}, context.now);
    g_autoptr(Ruling) installed =
        match
            ? NULL
            : listed_releases_ruling(policy, entry, document,
                                     member_get(member_get(found, "body"), "server"), context.now);
    g_autoptr(json_t) ruling = ruling_json(
        installed && installed->verdict > judged->verdict ? installed : judged, context.now);
    json_object_set(results, "verdict", member_get(ruling, "verdict"));
    json_object_set(results, "reasons", member_get(ruling, "reasons"));
    return results;
}

static json_t *official_meta(const json_t *found)
{
    const json_t *body = member_get(found, "body");
    json_t *published_at = member_get(body, "published_at");
    json_t *updated_at = member_get(body, "updated_at");
    json_t *recorded_at = member_get(found, "recorded_at");
    return json_pack("{s:O, s:O, s:O, s:O}", "status", member_get(body, "status"), "publishedAt",
                     published_at ? published_at : recorded_at, "updatedAt",
                     updated_at ? updated_at : recorded_at, "isLatest",
                     member_get(found, "is_latest"));
}

/* VS Code gives up on a whole page whose first server has no description. */
static json_t *described(json_t *server)
{
    if (!text_is_empty(member_text(server, "description")))
        return json_incref(server);
    json_t *copy = json_copy(server);
    json_object_set(copy, "description", member_get(server, "name"));
    return copy;
}

typedef struct {
    App *app;
    const Policy *policy;
    gboolean only_allowed;
    size_t limit;
    json_t *rows;
} Selection;

static gboolean select_from(const Selection *selection, const json_t *page, GError **error)
{
    const char *key = settings_text(selection->app->settings, "registry.meta_key");
    g_autoptr(json_t) results = NULL;
    for (size_t i = 0;
         i < json_array_size(page) && json_array_size(selection->rows) < selection->limit; i++) {
        const json_t *found = json_array_get(page, i);
        const char *id = member_text(found, "entry");
        if (!text_equal(member_text(results, "id"), id) || member_get(found, "target") ||
            member_get(member_get(member_get(found, "body"), "server"), "packages")) {
            json_decref(results);
            if (!(results = our_results(selection->app, selection->policy, found, error)))
                return FALSE;
        }
        gboolean is_allowed = text_equal(member_text(results, "verdict"), "allow");
        if (!selection->only_allowed || is_allowed)
            json_array_append_new(
                selection->rows,
                json_pack("{s:o, s:{s:o, s:O}}", "server",
                          described(member_get(member_get(found, "body"), "server")), "_meta",
                          OFFICIAL_META_KEY, official_meta(found), key, results));
    }
    return TRUE;
}

char *registry_cursor_after(const json_t *server)
{
    return g_strconcat(member_text(server, "name"), ":", member_text(server, "version"), NULL);
}

static gboolean is_past_cursor(const json_t *server, const char *cursor)
{
    size_t length = cursor ? strcspn(cursor, ":") : 0;
    const char *name = member_text(server, "name");
    return !cursor || strlen(name) != length || strncmp(name, cursor, length) != 0 ||
           g_strcmp0(member_text(server, "version"), cursor + length + 1) > 0;
}

static gboolean select_server(const Selection *selection, VersionQuery query, ServerShortlist *list,
                              GError **error)
{
    g_autofree char *name = g_ascii_strdown(query.name, -1);
    g_autofree char *part = g_ascii_strdown(query.name_part ? query.name_part : "", -1);
    if (!strstr(name, part))
        return TRUE;
    g_autoptr(json_t) page = server_versions_page(selection->app->store, &query, error);
    const json_t *server = member_get(member_get(json_array_get(page, 0), "body"), "server");
    if (!server || !is_past_cursor(server, query.cursor))
        return page != NULL;
    size_t before = json_array_size(selection->rows);
    if (!select_from(selection, page, error))
        return FALSE;
    if (json_array_size(selection->rows) == before)
        server_shortlist_drop(list, query.name);
    return TRUE;
}

/* Reads on until the selection is full, since an editor takes a short page for the last. */
static gboolean select_shortlisted(const Selection *selection, VersionQuery query, GError **error)
{
    App *app = selection->app;
    g_autofree char *text = NULL;
    gboolean is_shared;
    if (!version_query_check(&query, error) || !registry_policy_text(app, &text, &is_shared, error))
        return FALSE;
    Digest digest = digest_text(text ? text : "");
    ServerShortlist *list =
        server_shortlist(app->store, selection->policy, &digest, app_now(app), error);
    const char *cursor = query.cursor ? query.cursor : ":";
    g_autofree char *name = g_strndup(cursor, strcspn(cursor, ":"));
    for (gboolean is_exclusive = FALSE; list && json_array_size(selection->rows) < selection->limit;
         is_exclusive = TRUE) {
        g_autofree char *last = g_steal_pointer(&name);
        if (!(query.name = name = g_strdup(server_shortlist_from(list, last, is_exclusive))))
            break;
        if (!select_server(selection, query, list, error))
            return FALSE;
    }
    return list != NULL;
}

static gboolean select_rows(const Selection *selection, VersionQuery query, GError **error)
{
    /* The evidence is about the latest version; an earlier one may name another package. */
    query.only_latest |= selection->only_allowed;
    if (selection->only_allowed && !query.name)
        return select_shortlisted(selection, query, error);
    g_autoptr(json_t) page = server_versions_page(selection->app->store, &query, error);
    return page && select_from(selection, page, error);
}

static int compare_rows(const void *a, const void *b)
{
    const json_t *first = member_get(*(json_t *const *)a, "server");
    const json_t *second = member_get(*(json_t *const *)b, "server");
    int order = g_strcmp0(member_text(first, "name"), member_text(second, "name"));
    return order ? order : g_strcmp0(member_text(first, "version"), member_text(second, "version"));
}

/* Puts the allowed servers that have no server.json in their places among the rest. */
static gboolean merge_allowed(Selection selection, const VersionQuery *query, GError **error)
{
    size_t limit = selection.limit;
    selection.limit = G_MAXSIZE;
    g_autoptr(json_t) more = allowed_server_versions(selection.app, selection.policy, query, error);
    if (json_array_size(more) == 0 || !select_from(&selection, more, error))
        return more && json_array_size(more) == 0;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(selection.rows); i++)
        g_ptr_array_add(all, json_incref(json_array_get(selection.rows, i)));
    g_ptr_array_sort(all, compare_rows);
    json_array_clear(selection.rows);
    for (guint i = 0; i < all->len; i++) {
        g_autoptr(json_t) row = all->pdata[i];
        if (i < limit)
            json_array_append(selection.rows, row);
    }
    return TRUE;
}

json_t *registry_rows(App *app, const VersionQuery *query, GError **error)
{
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    g_autoptr(Policy) policy = moment ? lookup_policy(app, error) : NULL;
    g_autoptr(json_t) rows = json_array();
    Selection selection = {app, policy, settings_boolean(app->settings, "registry.only_allowed"),
                           query->limit > 0 ? (size_t)query->limit : G_MAXSIZE, rows};
    return policy && select_rows(&selection, *query, error) &&
                   merge_allowed(selection, query, error)
               ? g_steal_pointer(&rows)
               : NULL;
}
