#include "rules/sources/advisories.h"

#include "base/text.h"
#include "rules/axis.h"
#include "rules/releases/entry_packages.h"
#include "rules/releases/release_axis.h"

#include <string.h>

#define EVERY_VERSION "packages"

const char *entry_latest_version(const Entry *entry, const Package *package)
{
    const Ecosystem *ecosystem = package->registry ? NULL : entry_main_ecosystem(entry, package);
    return ecosystem && package_counts(entry, ecosystem)
               ? member_text(entry->signals[ecosystem->release].value, "version")
               : NULL;
}

void advisories_signal_add(json_t *value, const Entry *entry, const Package *package,
                           const GPtrArray *advisories)
{
    const char *latest = entry_latest_version(entry, package);
    g_autoptr(GPtrArray) affecting =
        latest ? advisories_affecting(advisories, package->ecosystem, latest) : NULL;
    g_autofree char *purl = package_purl_without_version(package);
    if (latest)
        member_set(
            value, package_ecosystem_name(package->ecosystem),
            json_pack("{s:s, s:o}", "version", latest, "advisories", advisories_json(affecting)));
    if (!member_get(value, EVERY_VERSION))
        member_set(value, EVERY_VERSION, json_object());
    member_set(member_get(value, EVERY_VERSION), purl, advisories_stored_json(advisories));
}

GPtrArray *entry_package_advisories(const Entry *entry, const Package *package)
{
    g_autofree char *purl = package_purl_without_version(package);
    const json_t *list =
        member_get(member_get(entry->signals[SIGNAL_ADVISORIES].value, EVERY_VERSION), purl);
    return list ? advisories_from_json(list) : NULL;
}

gboolean version_is_placeholder(const char *version)
{
    return version && g_str_has_prefix(version, "0.0.") && strstr(version, "-security");
}

static const json_t *checked_release(const Entry *entry, const Ecosystem *ecosystem)
{
    const json_t *release = member_get(entry->signals[SIGNAL_ADVISORIES].value, ecosystem->name);
    return release && package_counts(entry, ecosystem) ? release : NULL;
}

/* The caller unrefs. */
static json_t *malware_taken_down(const Entry *entry, const Ecosystem *ecosystem)
{
    const json_t *release = entry->signals[ecosystem->release].value;
    const char *name = entry_claim(entry, ecosystem->claim);
    if (!name || !member_get(entry->signals[SIGNAL_ADVISORIES].value, EVERY_VERSION) ||
        (release && !version_is_placeholder(member_text(release, "version"))))
        return NULL;
    g_autoptr(Package) package =
        package_new((PackageEcosystem)(ecosystem - ecosystems), name, NULL);
    g_autoptr(GPtrArray) all = entry_package_advisories(entry, package);
    for (guint i = all ? all->len : 0; i-- > 0;)
        if (!((Advisory *)all->pdata[i])->is_malware)
            g_ptr_array_remove_index(all, i);
    return all && all->len > 0 ? advisories_json(all) : NULL;
}

/* -1 for one without a severity. */
static int rank_of(const json_t *advisory)
{
    Severity severity;
    const char *name = member_text(advisory, "severity");
    return name && severity_parse(name, &severity) ? (int)severity : -1;
}

static void add_of_rank(json_t *all, const Entry *entry, const Ecosystem *ecosystem, int rank)
{
    g_autoptr(json_t) malware =
        rank == SEVERITY_CRITICAL ? malware_taken_down(entry, ecosystem) : NULL;
    const json_t *release = malware ? NULL : checked_release(entry, ecosystem);
    const json_t *advisories = malware ? malware : member_get(release, "advisories");
    for (size_t i = 0; i < json_array_size(advisories); i++) {
        json_t *advisory = json_array_get(advisories, i);
        if (rank_of(advisory) != rank)
            continue;
        json_t *copy = json_copy(advisory);
        member_set_text(copy, "ecosystem", ecosystem->label);
        member_set_text(copy, "package", entry_claim(entry, ecosystem->claim));
        member_set_text(copy, "version", member_text(release, "version"));
        json_array_append_new(all, copy);
    }
}

json_t *entry_advisories(const Entry *entry)
{
    json_t *all = json_array();
    for (int rank = SEVERITY_CRITICAL; entry->signals[SIGNAL_ADVISORIES].value && rank >= -1;
         rank--)
        for (int i = 0; i < ECOSYSTEM_COUNT; i++)
            add_of_rank(all, entry, &ecosystems[i], rank);
    return all;
}

/* "low", "medium", "high" or "critical"; NULL when no advisory has a severity. */
static const char *advisories_worst(const Entry *entry)
{
    g_autoptr(json_t) all = entry_advisories(entry);
    int rank = rank_of(json_array_get(all, 0));
    return rank < 0 ? NULL : severity_name((Severity)rank);
}

/* The advisories that have been announced: "ID" for the latest release, "ID other" for another, and
 * "ID in PURL@VERSION" for a release's dependency. */
typedef struct {
    GPtrArray *ids; /* NULL for none */
} Announced;

static gboolean is_announced(const Announced *announced, const char *id)
{
    return announced->ids &&
           g_ptr_array_find_with_equal_func(announced->ids, id, g_str_equal, NULL);
}

static void add_id(Announced *announced, const char *id)
{
    if (!announced->ids)
        announced->ids = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(announced->ids, g_strdup(id));
}

static void read_state(void *state, const json_t *json)
{
    const char *id;
    json_t *value;
    json_object_foreach((json_t *)json, id, value)
        add_id(state, id);
}

static void write_state(json_t *json, const void *state)
{
    const GPtrArray *ids = ((const Announced *)state)->ids;
    for (guint i = 0; ids && i < ids->len; i++)
        member_set(json, ids->pdata[i], json_true());
}

static void clear_state(void *state)
{
    g_clear_pointer(&((Announced *)state)->ids, g_ptr_array_unref);
}

static const StateForm form = {sizeof(Announced), read_state, write_state, clear_state};

static void announce(json_t *events, const char *id, const char *package, const char *version)
{
    json_t *summary = message_new(N_("[advisory] Advisory %s affects %s %s"), id, package,
                                  version ? version : N_("(some versions)"));
    member_set_text(events_add(events, "advisory", summary), "advisory", id);
}

/* Adds the key to `now`, and says whether neither had it. The two may be one. */
static gboolean take_key(const Announced *before, Announced *now, const char *key)
{
    if (is_announced(now, key))
        return FALSE;
    gboolean is_new = !is_announced(before, key);
    add_id(now, key);
    return is_new;
}

static void announce_latest(const Announced *before, Announced *now, const Entry *entry,
                            json_t *events)
{
    g_autoptr(json_t) all = entry_advisories(entry);
    size_t i;
    const json_t *advisory;
    json_array_foreach(all, i, advisory) {
        const char *id = member_text(advisory, "id");
        if (id && take_key(before, now, id))
            announce(events, id, member_text(advisory, "package"),
                     member_text(advisory, "version"));
    }
}

/* One that has been looked at and that the advisory affects, or NULL. Borrowed. */
static const char *version_affected(const Entry *entry, const char *purl, const Package *package,
                                    const Advisory *advisory)
{
    const GPtrArray *releases = entry_releases(entry);
    for (guint i = 0; advisory_names_versions(advisory) && i < releases->len; i++) {
        const EntryRelease *release = releases->pdata[i];
        if (release->version && text_equal(release->package, purl) &&
            advisory_affects(advisory, package->ecosystem, release->version))
            return release->version;
    }
    return NULL;
}

/* People go on running older releases. Malware is news in any, and a flaw in one that is known. */
static void announce_others(const Announced *before, Announced *now, const Entry *entry,
                            json_t *events)
{
    const char *purl;
    json_t *stored;
    json_object_foreach(member_get(entry->signals[SIGNAL_ADVISORIES].value, EVERY_VERSION), purl,
                        stored) {
        g_autoptr(Package) package = json_array_size(stored) > 0 ? package_from_purl(purl) : NULL;
        if (!package)
            continue;
        g_autoptr(GPtrArray) all = advisories_from_json(stored);
        g_autoptr(GPtrArray) distinct = advisories_affecting(all, package->ecosystem, NULL);
        for (guint i = 0; i < distinct->len; i++) {
            const Advisory *advisory = distinct->pdata[i];
            const char *id = advisory->id,
                       *version = version_affected(entry, purl, package, advisory);
            g_autofree char *key = g_strconcat(id, " other", NULL);
            if ((version || advisory->is_malware) && !is_announced(now, id) &&
                take_key(before, now, key) && !is_announced(before, id))
                announce(events, id, package->name, version);
        }
    }
}

/* `release` is a body of TOPIC_RELEASE. */
static void announce_dependencies(const Announced *before, Announced *now, const json_t *release,
                                  json_t *events)
{
    const char *purl = member_text(release, "package"), *version = member_text(release, "version");
    g_autoptr(GPtrArray) all = advisories_from_json(member_get(release, "advisories"));
    for (guint i = 0; purl && version && i < all->len; i++) {
        const Advisory *advisory = all->pdata[i];
        if (!advisory->dependency || !advisory->is_malware)
            continue;
        g_autoptr(Package) package = package_from_purl(purl);
        g_autofree char *key = g_strdup_printf("%s in %s@%s", advisory->id, purl, version);
        if (!package || !take_key(before, now, key))
            continue;
        json_t *summary = message_new(
            N_("[advisory_in_dependency] Advisory %s affects %s %s through its dependency %s"),
            advisory->id, package->name, version, advisory->dependency);
        member_set_text(events_add(events, "advisory", summary), "advisory", advisory->id);
    }
}

/* The rows of 0.1.0 have neither releases nor every version's advisories, so they fold as before.
 */
static void apply(void *state, const Row *row, const Entry *entry, json_t *events)
{
    if (row_is_about(row, TOPIC_RELEASE))
        announce_dependencies(state, state, row->body, events);
    const char *name = signal_definitions[SIGNAL_ADVISORIES].name;
    if (!row_is_about(row, TOPIC_SIGNALS) || !member_get(member_get(row->body, "signals"), name))
        return;
    Announced *before = state, now = {0};
    announce_latest(before, &now, entry, events);
    announce_others(before, &now, entry, events);
    const GPtrArray *releases = entry_releases(entry);
    for (guint i = 0; i < releases->len; i++)
        announce_dependencies(before, &now, ((const EntryRelease *)releases->pdata[i])->body,
                              events);
    clear_state(before);
    *before = now;
}

static json_t *describe(const void *state G_GNUC_UNUSED, const Entry *entry,
                        const RuleContext *context G_GNUC_UNUSED)
{
    const Signal *signal = &entry->signals[SIGNAL_ADVISORIES];
    g_autoptr(json_t) releases = json_array();
    for (const Ecosystem *each = ecosystems; each < ecosystems + ECOSYSTEM_COUNT; each++)
        if (checked_release(entry, each))
            json_array_append_new(releases,
                                  json_pack("{ss ss ss?}", "ecosystem", each->label, "package",
                                            entry_claim(entry, each->claim), "version",
                                            member_text(checked_release(entry, each), "version")));
    g_autoptr(json_t) items = entry_advisories(entry);
    gboolean is_known = json_array_size(releases) + json_array_size(items) > 0;
    if (!is_known && !outcome_is_failure(signal->outcome))
        return NULL;

    json_t *axis = signal_to_json(signal);
    json_object_del(axis, "value");
    member_set(axis, "count", is_known ? json_integer((json_int_t)json_array_size(items)) : NULL);
    member_set_text(axis, "worst", advisories_worst(entry));
    member_set(axis, "releases", g_steal_pointer(&releases));
    member_set(axis, "items", g_steal_pointer(&items));
    return axis;
}

const Axis advisories_axis = {"advisories", "1", &form, apply, describe};
