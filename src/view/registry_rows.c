#include "view/registry_rows.h"

#include "app/find.h"
#include "app/lookup/registry_policy.h"
#include "base/text.h"
#include "store/server_shortlist.h"
#include "view/company/allowed_rows.h"
#include "view/entry_json.h"
#include "view/releases/listed_releases.h"

#include <string.h>

enum {
    FILTERED_PAGE_ROWS = 200,
};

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
    ServerShortlist *learning; /* is told each verdict, unless NULL */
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
        if (selection->learning)
            server_shortlist_note(
                selection->learning,
                member_text(member_get(member_get(found, "body"), "server"), "name"), is_allowed);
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

/* Reads on until the selection is full, since an editor takes a short page for the last. */
static gboolean select_rows(const Selection *selection, VersionQuery query, GError **error)
{
    if (selection->only_allowed) {
        /* The evidence is about the latest version; an earlier one may name another package. */
        query.only_latest = TRUE;
        query.limit = FILTERED_PAGE_ROWS;
    }
    g_autofree char *cursor = NULL;
    for (;;) {
        g_autoptr(json_t) page = server_versions_page(selection->app->store, &query, error);
        if (!page || !select_from(selection, page, error))
            return FALSE;
        if (!selection->only_allowed || json_array_size(page) < FILTERED_PAGE_ROWS ||
            json_array_size(selection->rows) >= selection->limit)
            return TRUE;
        const json_t *last = member_get(json_array_get(page, FILTERED_PAGE_ROWS - 1), "body");
        g_free(cursor);
        query.cursor = cursor = registry_cursor_after(member_get(last, "server"));
    }
}

static gboolean select_shortlisted(const Selection *selection, const VersionQuery *query,
                                   const char *first, GError **error)
{
    /* The cursor's own server may have a later version. */
    const char *last_version = query->cursor ? strchr(query->cursor, ':') + 1 : "";
    char *name = g_strdup(server_shortlist_from(selection->learning, first, FALSE));
    while (name && json_array_size(selection->rows) < selection->limit) {
        g_autofree char *this_name = g_steal_pointer(&name);
        VersionQuery one = {.name = this_name, .only_latest = TRUE};
        g_autoptr(json_t) page = server_versions_page(selection->app->store, &one, error);
        const json_t *server = member_get(member_get(json_array_get(page, 0), "body"), "server");
        gboolean is_past = text_equal(this_name, first) &&
                           g_strcmp0(member_text(server, "version"), last_version) <= 0;
        if (!page || (!is_past && !select_from(selection, page, error)))
            return FALSE;
        name = g_strdup(server_shortlist_from(selection->learning, this_name, TRUE));
    }
    g_free(name);
    return TRUE;
}

/* The whole list of allowed servers, which editors page through, passes over known refusals. */
static gboolean select_remembering(Selection selection, VersionQuery query, GError **error)
{
    if (!selection.only_allowed || query.name || query.name_part || query.version ||
        query.include_deleted || query.include_private || query.updated_since ||
        (query.cursor && !strchr(query.cursor, ':')))
        return select_rows(&selection, query, error);
    App *app = selection.app;
    g_autofree char *text = NULL;
    gboolean is_shared;
    if (!registry_policy_text(app, &text, &is_shared, error))
        return FALSE;
    Digest policy = digest_text(text ? text : "");
    ServerShortlist *list = server_shortlist(app->store, &policy, app_now(app), error);
    const char *cursor = query.cursor ? query.cursor : ":";
    g_autofree char *first = g_strndup(cursor, strcspn(cursor, ":"));
    if (!list || strcmp(first, list->reached) > 0)
        return list && select_rows(&selection, query, error);

    selection.learning = list;
    if (!select_shortlisted(&selection, &query, first, error))
        return FALSE;
    /* No name has a space, so this stands after every version of the last that was reached. */
    g_autofree char *beyond = g_strconcat(list->reached, " :", NULL);
    query.cursor = beyond;
    return json_array_size(selection.rows) >= selection.limit ||
           select_rows(&selection, query, error);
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
    g_autoptr(Policy) policy = lookup_policy(app, error);
    g_autoptr(Transaction) moment = policy ? store_begin_read(app->store, error) : NULL;
    g_autoptr(json_t) rows = json_array();
    Selection selection = {app, policy, settings_boolean(app->settings, "registry.only_allowed"),
                           query->limit > 0 ? (size_t)query->limit : G_MAXSIZE, rows};
    return moment && select_remembering(selection, *query, error) &&
                   merge_allowed(selection, query, error)
               ? g_steal_pointer(&rows)
               : NULL;
}
