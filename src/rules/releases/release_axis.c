#include "rules/releases/release_axis.h"

#include "base/text.h"
#include "base/text_list.h"
#include "record/version.h"

#include <string.h>

enum {
    MAX_WAYS_OF_ASKING = 10
};

#define AXIS_NAME "releases"

typedef struct {
    GPtrArray *items; /* of EntryRelease; NULL before the first */
} EntryReleases;

/* It is not yet asked for in any way. */
static EntryRelease *entry_release_new(json_t *body, Instant seen_at)
{
    EntryRelease *release = g_new(EntryRelease, 1);
    *release = (EntryRelease){
        .body = json_incref(body),
        .package = member_text(body, "package"),
        .version = member_text(body, "version"),
        .digest = member_text(body, "digest"),
        .contents = member_text(body, "contents"),
        .server_name = member_text(body, "server_name"),
        .is_missing = text_equal(member_text(body, "status"), RELEASE_MISSING),
        .was_newest = member_is_true(body, "was_newest"),
        .is_whole = member_is_true(body, "is_whole"),
        .has_whole_graph = member_is_true(body, "has_whole_graph"),
        .change = json_incref(member_get(body, "change")),
        .asked = g_ptr_array_new_with_free_func(g_free),
        .seen_at = seen_at,
    };
    return release;
}

static void entry_release_free(gpointer data)
{
    EntryRelease *release = data;
    json_decref(release->body);
    json_decref(release->change);
    g_ptr_array_unref(release->asked);
    g_free(release);
}

static gboolean is_asked_as(const EntryRelease *release, const char *asked)
{
    return asked && g_ptr_array_find_with_equal_func(release->asked, asked, g_str_equal, NULL);
}

gboolean entry_release_is_newest(const EntryRelease *release)
{
    return is_asked_as(release, "");
}

json_t *entry_release_json(const EntryRelease *release)
{
    json_t *json = json_copy(release->body);
    member_set(json, "asked", json_of_texts(release->asked));
    member_set(json, "seen_at", json_instant(release->seen_at));
    if (release->change)
        json_object_set(json, "change", release->change);
    return json;
}

static void read_state(void *state, const json_t *json)
{
    GPtrArray *items = ((EntryReleases *)state)->items =
        g_ptr_array_new_with_free_func(entry_release_free);
    size_t i;
    json_t *item;
    json_array_foreach(member_get(json, "items"), i, item) {
        EntryRelease *release = entry_release_new(item, member_instant(item, "seen_at"));
        json_texts_into(release->asked, member_get(item, "asked"));
        g_ptr_array_add(items, release);
    }
}

static void write_state(json_t *json, const void *state)
{
    const GPtrArray *items = ((const EntryReleases *)state)->items;
    json_t *list = json_array();
    for (guint i = 0; i < items->len; i++)
        json_array_append_new(list, entry_release_json(items->pdata[i]));
    member_set(json, "items", list);
}

static void clear_state(void *state)
{
    g_clear_pointer(&((EntryReleases *)state)->items, g_ptr_array_unref);
}

static const StateForm form = {sizeof(EntryReleases), read_state, write_state, clear_state};

const GPtrArray *entry_releases(const Entry *entry)
{
    static const GPtrArray none;
    const EntryReleases *seen = entry_axis_state(entry, AXIS_NAME);
    return seen ? seen->items : &none;
}

const char *release_asked(const Package *package)
{
    const char *exact = package_exact_version(package);
    return exact ? exact
           : text_equal(package->version, "latest") || text_equal(package->version, "*")
               ? ""
               : package->version;
}

static const EntryRelease *find_asked(const GPtrArray *items, const char *purl, const char *asked)
{
    for (guint i = 0; i < items->len; i++) {
        const EntryRelease *item = items->pdata[i];
        if (text_equal(item->package, purl) && is_asked_as(item, asked))
            return item;
    }
    return NULL;
}

const EntryRelease *entry_release(const Entry *entry, const Package *package)
{
    g_autofree char *purl = package_purl_without_version(package);
    const char *exact = package_exact_version(package);
    const GPtrArray *items = entry_releases(entry);
    const EntryRelease *item = find_asked(items, purl, release_asked(package));
    if (item)
        return item;
    for (guint i = 0; i < items->len; i++) {
        item = items->pdata[i];
        if (!item->version || !text_equal(item->package, purl))
            continue;
        /* A range takes the newest release whenever that fits. */
        if (exact ? version_compare(package->ecosystem, item->version, exact) == 0
                  : *release_asked(package) && entry_release_is_newest(item) &&
                        version_satisfies(package->ecosystem, item->version, package->version))
            return item;
    }
    return NULL;
}

gboolean entry_holds_release(const Entry *entry, const json_t *body)
{
    const EntryRelease *held =
        find_asked(entry_releases(entry), member_text(body, "package"), member_text(body, "asked"));
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)body, key, value)
        if (held && !text_equal(key, "asked") && !text_equal(key, "change") &&
            !json_same(member_get(held->body, key), member_get(body, key)))
            return FALSE;
    return held != NULL;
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
static void drop_oldest(GPtrArray *items)
{
    for (guint i = items->len; i-- > 0 && items->len > MAX_KEPT_RELEASES;)
        if (!entry_release_is_newest(items->pdata[i]))
            g_ptr_array_remove_index(items, i);
}

/* Moves what the item knew of the same release into `taken`. FALSE if it is of another. */
static gboolean absorb(EntryRelease *taken, EntryRelease *item)
{
    for (guint i = item->asked->len; i-- > 0;)
        if (text_equal(item->asked->pdata[i], taken->asked->pdata[0]))
            g_ptr_array_remove_index(item->asked, i);
    if (!item->version)
        return item->asked->len == 0;
    if (!text_equal(item->version, taken->version))
        return FALSE;
    for (guint i = 0; i < item->asked->len; i++)
        if (i < MAX_WAYS_OF_ASKING || text_equal(item->asked->pdata[i], ""))
            g_ptr_array_add(taken->asked, g_strdup(item->asked->pdata[i]));
    if (!taken->change)
        taken->change = json_incref(item->change);
    return TRUE;
}

static void apply(void *state, const Row *row, G_GNUC_UNUSED const Entry *entry, json_t *events)
{
    if (!row_is_about(row, TOPIC_RELEASE) || !member_text(row->body, "asked"))
        return;
    EntryReleases *seen = state;
    if (!seen->items)
        seen->items = g_ptr_array_new_with_free_func(entry_release_free);
    EntryRelease *taken = entry_release_new(row->body, row->at);
    g_ptr_array_add(taken->asked, g_strdup(member_text(row->body, "asked")));
    for (guint i = seen->items->len; i-- > 0;) {
        EntryRelease *item = seen->items->pdata[i];
        if (text_equal(item->package, taken->package) && absorb(taken, item))
            g_ptr_array_remove_index(seen->items, i);
    }
    g_ptr_array_insert(seen->items, 0, taken);
    drop_oldest(seen->items);
    report_change(row->body, events);
}

static json_t *describe(const void *state, const Entry *entry,
                        G_GNUC_UNUSED const RuleContext *context)
{
    json_t *described = state ? json_array() : NULL;
    const GPtrArray *items = entry_releases(entry);
    for (guint i = 0; i < items->len; i++) {
        const EntryRelease *item = items->pdata[i];
        if (!item->version && !entry_release_is_newest(item))
            continue;
        g_autoptr(json_t) shared = entry_release_json(item);
        json_t *shown = json_deep_copy(shared);
        json_object_del(shown, "asked");
        json_object_del(shown, "contents");
        json_object_del(shown, "was_newest");

        json_object_del(member_get(shown, "change"), "contents");
        member_set(shown, "is_newest", json_boolean(entry_release_is_newest(item)));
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

static void index_terms(const void *state, G_GNUC_UNUSED const Entry *entry, json_t *keys,
                        G_GNUC_UNUSED json_t *texts)
{
    const GPtrArray *items = ((const EntryReleases *)state)->items;
    for (guint i = 0; i < items->len; i++) {
        const char *digest = ((const EntryRelease *)items->pdata[i])->digest;
        g_autofree char *key = digest && g_str_has_prefix(digest, "sha256:")
                                   ? g_strconcat("digest", strchr(digest, ':'), NULL)
                                   : NULL;
        if (key && !json_list_has(keys, key))
            json_array_append_new(keys, json_text(key));
    }
}

const Axis releases_axis = {AXIS_NAME, "1", &form, apply, describe, summarise, index_terms};
