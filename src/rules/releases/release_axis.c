#include "rules/releases/release_axis.h"

#include "base/text.h"
#include "record/version.h"

#include <string.h>

enum {
    MAX_WAYS_OF_ASKING = 10
};

const json_t *entry_releases(const Entry *entry)
{
    return member_get(entry_axis_state(entry, RELEASES_AXIS), "items");
}

const char *release_asked(const Package *package)
{
    const char *exact = package_exact_version(package);
    return exact ? exact
           : text_equal(package->version, "latest") || text_equal(package->version, "*")
               ? ""
               : package->version;
}

static json_t *find_asked(const json_t *items, const char *purl, const char *asked)
{
    size_t i;
    json_t *item;
    json_array_foreach(items, i, item)
        if (text_equal(member_text(item, "package"), purl) &&
            json_list_has(member_get(item, "asked"), asked))
            return item;
    return NULL;
}

const json_t *entry_release(const Entry *entry, const Package *package)
{
    g_autofree char *purl = package_purl_without_version(package);
    const char *exact = package_exact_version(package);
    size_t i;
    const json_t *item;
    if ((item = find_asked(entry_releases(entry), purl, release_asked(package))))
        return item;
    json_array_foreach(entry_releases(entry), i, item) {
        const char *version = member_text(item, "version");
        if (!version || !text_equal(member_text(item, "package"), purl))
            continue;
        /* A range takes the newest release whenever that fits. */
        if (exact ? version_compare(package->ecosystem, version, exact) == 0
                  : *release_asked(package) && json_list_has(member_get(item, "asked"), "") &&
                        version_satisfies(package->ecosystem, version, package->version))
            return item;
    }
    return NULL;
}

gboolean entry_holds_release(const Entry *entry, const json_t *body)
{
    const json_t *held =
        find_asked(entry_releases(entry), member_text(body, "package"), member_text(body, "asked"));
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)body, key, value)
        if (held && !text_equal(key, "asked") && !text_equal(key, "change") &&
            !json_same(member_get(held, key), member_get(body, key)))
            return FALSE;
    return held != NULL;
}

static void forget_asking(json_t *item, const char *asked)
{
    json_t *ways = member_get(item, "asked");
    for (size_t i = json_array_size(ways); i-- > 0;)
        if (text_equal(json_string_value(json_array_get(ways, i)), asked))
            json_array_remove(ways, i);
}

static const char *name_in(const json_t *body)
{
    const char *purl = member_text(body, "package");
    return purl && strchr(purl, '/') ? strchr(purl, '/') + 1 : "";
}

static void report_change(const json_t *body, json_t *events)
{
    const json_t *change = member_get(body, "change");
    double tools = member_number(change, "tools", 0),
           behaviour = member_number(change, "behaviour", 0);
    if (tools + behaviour == 0)
        return;
    g_autofree char *name =
        g_uri_unescape_segment(name_in(body), name_in(body) + strcspn(name_in(body), "?"), NULL);
    json_t *event =
        events_add(events, "release_changed",
                   message_new(N_("[release_changed] Release %s of %s differs from %s: %d in its "
                                  "tools, %d in its behaviour"),
                               member_text(body, "version"), name, member_text(change, "from"),
                               (int)tools, (int)behaviour));
    member_set_text(event, "from", member_text(change, "from"));
    member_set_text(event, "to", member_text(body, "version"));
}

/* The newest of each package stays, however many others are asked about. */
static void drop_oldest(json_t *items)
{
    for (size_t i = json_array_size(items); i-- > 0 && json_array_size(items) > MAX_KEPT_RELEASES;)
        if (!json_list_has(member_get(json_array_get(items, i), "asked"), ""))
            json_array_remove(items, i);
}

/* Moves what the item knew of the same release into `taken`. FALSE if it is of another. */
static gboolean absorb(json_t *taken, json_t *item)
{
    forget_asking(item, json_string_value(json_array_get(member_get(taken, "asked"), 0)));
    if (!member_text(item, "version"))
        return json_array_size(member_get(item, "asked")) == 0;
    if (!text_equal(member_text(item, "version"), member_text(taken, "version")))
        return FALSE;
    size_t i;
    json_t *way;
    json_array_foreach(member_get(item, "asked"), i, way)
        if (i < MAX_WAYS_OF_ASKING || json_string_length(way) == 0)
            json_array_append(member_get(taken, "asked"), way);
    if (!member_get(taken, "change") && member_get(item, "change"))
        json_object_set(taken, "change", member_get(item, "change"));
    return TRUE;
}

static void apply(json_t *state, const Row *row, G_GNUC_UNUSED const Entry *entry, json_t *events)
{
    if (!row_is_about(row, TOPIC_RELEASE) || !member_text(row->body, "asked"))
        return;
    if (!member_get(state, "items"))
        member_set(state, "items", json_array());
    json_t *items = member_get(state, "items"), *taken = json_deep_copy(row->body);
    member_set(taken, "asked", json_pack("[s]", member_text(row->body, "asked")));
    member_set(taken, "seen_at", json_instant(row->at));
    for (size_t i = json_array_size(items); i-- > 0;)
        if (text_equal(member_text(json_array_get(items, i), "package"),
                       member_text(taken, "package")) &&
            absorb(taken, json_array_get(items, i)))
            json_array_remove(items, i);
    json_array_insert_new(items, 0, taken);
    drop_oldest(items);
    report_change(row->body, events);
}

static json_t *describe(const json_t *state, G_GNUC_UNUSED const Entry *entry,
                        G_GNUC_UNUSED const RuleContext *context)
{
    json_t *described = state ? json_array() : NULL, *item;
    size_t i;
    json_array_foreach(member_get(state, "items"), i, item) {
        gboolean is_newest = json_list_has(member_get(item, "asked"), "");
        if (!member_text(item, "version") && !is_newest)
            continue;
        json_t *shown = json_deep_copy(item);
        json_object_del(shown, "asked");
        json_object_del(shown, "contents");
        json_object_del(shown, "was_newest");
        json_object_del(member_get(shown, "change"), "contents");
        member_set(shown, "is_newest", json_boolean(is_newest));
        json_array_append_new(described, shown);
    }
    return described;
}

static json_t *summarise(const Row *row)
{
    const char *version = member_text(row->body, "version"), *tier = member_text(row->body, "tier");
    if (!row_is_about(row, TOPIC_RELEASE) || !version)
        return NULL;
    return tier ? message_new(N_("[release_read] Release %s was read: %s"), version, tier)
                : message_new(N_("[release_found] Release %s was found"), version);
}

static void index_terms(const json_t *state, G_GNUC_UNUSED const Entry *entry, json_t *keys,
                        G_GNUC_UNUSED json_t *texts)
{
    size_t i;
    const json_t *item;
    json_array_foreach(member_get(state, "items"), i, item) {
        const char *digest = member_text(item, "digest");
        g_autofree char *key = digest && g_str_has_prefix(digest, "sha256:")
                                   ? g_strconcat("digest", strchr(digest, ':'), NULL)
                                   : NULL;
        if (key && !json_list_has(keys, key))
            json_array_append_new(keys, json_text(key));
    }
}

const Axis releases_axis = {RELEASES_AXIS, "1", apply, describe, summarise, index_terms};
