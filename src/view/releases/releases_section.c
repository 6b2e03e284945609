/* An entry's releases, what the newest does, and how each differs from the one before. */
#include "app/releases/observe.h"
#include "base/text.h"
#include "record/version.h"
#include "rules/register/tier.h"
#include "rules/releases/difference.h"
#include "rules/releases/release_axis.h"
#include "view/register/register_pages.h"
#include "view/sections.h"

enum {
    SHOWN_DIFFERENCES = 3,
    SHOWN_OF_A_LIST = 30,
};

static json_t *trait_rows(GTree *traits)
{
    json_t *rows = json_array(), *row = NULL;
    int kind = -1;
    for (GTreeNode *node = g_tree_node_first(traits); node; node = g_tree_node_next(node)) {
        const ReleaseTrait *trait = g_tree_node_key(node);
        if ((int)trait->kind != kind)
            json_array_append_new(rows, row = json_pack("{s:s, s:[], s:n}", "label",
                                                        trait_definitions[trait->kind].label,
                                                        "names", "more"));
        kind = (int)trait->kind;
        if (json_array_size(member_get(row, "names")) < SHOWN_OF_A_LIST)
            json_array_append_new(member_get(row, "names"), register_visible(trait->name));
        else
            member_set(row, "more", json_integer(member_integer(row, "more", 0) + 1));
    }
    return rows;
}

static json_t *finding_rows(const GPtrArray *findings)
{
    json_t *rows = json_array();
    for (guint i = 0; i < MIN(findings->len, SHOWN_OF_A_LIST); i++)
        if (((const Finding *)findings->pdata[i])->severity >= SEVERITY_MEDIUM)
            json_array_append_new(rows, finding_json(findings->pdata[i]));
    return rows;
}

static json_t *difference_row(Store *store, const EntryRelease *item, const Package *package)
{
    const json_t *change = item->change;
    g_autoptr(ReleaseContents) before =
        release_stored_contents(store, member_text(change, "contents"));
    g_autoptr(ReleaseContents) after =
        before ? release_stored_contents(store, item->contents) : NULL;
    g_autoptr(ReleaseDifference) difference = after ? release_difference(before, after) : NULL;
    if (!difference)
        return NULL;
    json_t *tools = json_array();
    for (size_t i = 0; i < MIN(json_array_size(difference->tool_changes), SHOWN_OF_A_LIST); i++)
        json_array_append_new(tools,
                              register_change_row(json_array_get(difference->tool_changes, i)));
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:o, s:o}", "package_name", package->name,
                     "version", item->version, "from", member_text(change, "from"), "added",
                     trait_rows(difference->added), "removed", trait_rows(difference->removed),
                     "code_findings", finding_rows(difference->findings), "rows", tools);
}

static json_t *newest_row(Store *store, const EntryRelease *item, const Package *package)
{
    g_autoptr(ReleaseContents) contents = release_stored_contents(store, item->contents);
    return contents ? json_pack("{s:s, s:s, s:o, s:o, s:O?, s:b}", "package_name", package->name,
                                "version", item->version, "traits", trait_rows(contents->traits),
                                "code_findings", finding_rows(contents->findings), "advisories",
                                member_get(item->body, "advisories"), "is_partial",
                                member_is_true(item->body, "may_be_partial"))
                    : NULL;
}

static json_t *release_row(const EntryRelease *item, const Package *package, gboolean is_newest)
{
    const char *tier = member_text(item->body, "tier"), *version = item->version;
    g_autofree char *shown = version && package->ecosystem == PACKAGE_IMAGE
                                 ? text_shorten(version, 20)
                                 : g_strdup(version);
    return json_pack("{s:s, s:s?, s:b, s:o?, s:O?, s:O?, s:O?, s:O?}", "package_name",
                     package->name, "version", shown, "is_newest", is_newest, "tier_term",
                     register_term_json(register_term(register_tiers, tier)), "published_at",
                     member_get(item->body, "published_at"), "tool_count",
                     member_get(item->body, "tool_count"), "withdrawal",
                     member_get(item->body, "withdrawal"), "digest",
                     member_get(item->body, "digest"));
}

static int compare_newest_first(const void *a, const void *b)
{
    const EntryRelease *first = *(const EntryRelease *const *)a,
                       *second = *(const EntryRelease *const *)b;
    const char *purl = first->package;
    int order = g_strcmp0(purl, second->package);
    return order != 0
               ? order
               : version_compare(g_str_has_prefix(purl, "pkg:pypi/") ? PACKAGE_PYPI : PACKAGE_NPM,
                                 second->version, first->version);
}

json_t *releases_context(App *app, const Entry *entry)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (guint i = 0; i < entry_releases(entry)->len; i++)
        g_ptr_array_add(items, entry_releases(entry)->pdata[i]);
    g_ptr_array_sort(items, compare_newest_first);
    g_autoptr(json_t) context =
        json_pack("{s:[], s:[], s:[]}", "release_rows", "newest", "differences");
    json_t *differences = member_get(context, "differences");
    for (guint i = 0; i < items->len; i++) {
        const EntryRelease *item = items->pdata[i];
        const json_t *change = item->change;
        g_autoptr(Package) package = package_from_purl(item->package);
        gboolean is_newest = entry_release_is_newest(item);
        if (!package || (!item->version && !is_newest))
            continue;
        json_array_append_new(member_get(context, "release_rows"),
                              release_row(item, package, is_newest));
        if (is_newest)
            json_array_append_new(member_get(context, "newest"),
                                  newest_row(app->store, item, package));
        if (member_number(change, "tools", 0) + member_number(change, "behaviour", 0) > 0 &&
            json_array_size(differences) < SHOWN_DIFFERENCES)
            json_array_append_new(differences, difference_row(app->store, item, package));
    }
    return json_array_size(member_get(context, "release_rows")) > 0 ? g_steal_pointer(&context)
                                                                    : NULL;
}

static gboolean build(App *app, const Entry *entry, json_t **context, G_GNUC_UNUSED GError **error)
{
    *context = releases_context(app, entry);
    return TRUE;
}

static void explain(const json_t *context, json_t *lines)
{
    lines_add(lines, "Releases: %zu known", json_array_size(member_get(context, "release_rows")));
    size_t i;
    const json_t *row;
    json_array_foreach(member_get(context, "release_rows"), i, row) {
        const char *version = member_text(row, "version"),
                   *tier = member_text(member_get(row, "tier_term"), "name");
        lines_add(lines, "  %s %s: %s", member_text(row, "package_name"),
                  version ? version : "(none)", tier ? tier : "not read");
    }
}

const EntrySection releases_section = {
    .name = "releases",
    .order = 21,
    .template_name = "entry-releases",
    .build = build,
    .explain = explain,
};
