#include "view/registry_rows.h"

#include "app/find.h"
#include "base/text.h"
#include "view/entry_json.h"
#include "view/sections.h"

enum {
    MAX_VERSIONS_SHOWN = 10
};

static json_t *our_results(App *app, const char *id, GError **error)
{
    g_autoptr(Entry) entry = find_public_entry(app, id, error);
    if (!entry)
        return NULL;
    RuleContext context = app_rule_context(app);
    g_autoptr(json_t) document = entry_document(entry, &context);
    const char *site = settings_text(app->settings, "site.url");
    json_t *results =
        json_pack("{s:s, s:O, s:O, s:O?, s:O?, s:O?}", "id", id, "state",
                  member_get(member_get(document, "lifecycle"), "state"), "trust",
                  member_get(document, "trust"), "register", member_get(document, "register"),
                  "verification", member_get(member_get(document, "verification"), "status"),
                  "observedAt", member_get(document, "observed_at"));
    member_set_printf(results, "url", "%s/agents/%s", site ? site : "", id);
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

json_t *registry_rows(App *app, const VersionQuery *query, GError **error)
{
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    g_autoptr(json_t) page = moment ? server_versions_page(app->store, query, error) : NULL;
    if (!page)
        return NULL;
    g_autoptr(json_t) rows = json_array();
    g_autoptr(json_t) results = NULL;
    for (size_t i = 0; i < json_array_size(page); i++) {
        const json_t *found = json_array_get(page, i);
        if (!text_equal(member_text(results, "id"), member_text(found, "entry"))) {
            json_decref(results);
            if (!(results = our_results(app, member_text(found, "entry"), error)))
                return NULL;
        }
        json_array_append_new(rows, json_pack("{s:O, s:{s:o, s:O}}", "server",
                                              member_get(member_get(found, "body"), "server"),
                                              "_meta", OFFICIAL_META_KEY, official_meta(found),
                                              settings_text(app->settings, "registry.meta_key"),
                                              results));
    }
    return g_steal_pointer(&rows);
}

static gboolean build_section(App *app, const Entry *entry, json_t **context, GError **error)
{
    const char *name = entry_claim(entry, "registry_name");
    g_autoptr(json_t) versions = name ? server_versions_of(app->store, name, error) : NULL;
    if (!versions)
        return !name;

    json_t *newest = json_array();
    for (size_t i = 0; i < json_array_size(versions); i++) {
        json_t *version = json_array_get(versions, i);
        member_set(version, "is_latest",
                   json_boolean(
                       text_equal(member_text(version, "version"), entry_claim(entry, "version"))));
        size_t place = 0;
        while (place < json_array_size(newest) &&
               member_instant(json_array_get(newest, place), "published_at") >
                   member_instant(version, "published_at"))
            place++;
        json_array_insert(newest, place, version);
        json_array_remove(newest, MAX_VERSIONS_SHOWN);
    }
    *context = json_pack("{s:s, s:s?, s:I, s:o}", "registry_name", name, "latest",
                         entry_claim(entry, "version"), "count",
                         (json_int_t)json_array_size(versions), "versions", newest);
    return TRUE;
}

static void explain_section(const json_t *context, json_t *lines)
{
    json_array_append_new(
        lines, json_sprintf("MCP registry: the latest of its %" G_GINT64_FORMAT " versions is %s",
                            member_integer(context, "count", 0), member_text(context, "latest")));
}

const EntrySection server_versions_section = {"versions", 80, "entry_versions",
                                              .build = build_section, .explain = explain_section};
