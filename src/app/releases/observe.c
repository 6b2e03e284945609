#include "app/releases/observe.h"

#include "app/ledger.h"
#include "app/register/history.h"
#include "app/releases/advisories.h"
#include "base/json_write.h"
#include "base/text.h"
#include "record/version.h"
#include "rules/register/register.h"
#include "rules/releases/difference.h"
#include "rules/releases/entry_packages.h"
#include "rules/releases/release_axis.h"
#include "store/blob_store.h"
#include "store/memo_store.h"

#include <string.h>

#define ACTOR "assay"
#define MEMO_SOURCE "release"

enum {
    MAX_RECORDED_ADVISORIES = 50
};

/* An observation is {body, contents, memo, inspection}: the row's body, and for a release that was
 * read its contents as text, the key under which to remember them, and what the register is told.
 */

ReleaseContents *release_stored_contents(Store *store, const char *body)
{
    g_autoptr(GBytes) bytes = body ? blob_get(store, body, NULL) : NULL;
    g_autoptr(json_t) json =
        bytes ? json_parse(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), NULL)
              : NULL;
    return json ? release_contents_from_json(json) : NULL;
}

/* The same bytes are read again only under other rules. The name counts, since some findings are
 * about it. */
static Digest memo_key(const ReleaseReader *reader, const Release *release)
{
    g_autofree char *purl = package_purl(release->package);
    g_autofree char *key = g_strjoin(" ", purl, release->digest,
                                     scanner_digest(reader->scanner).hex, ASSAY_VERSION, NULL);
    return digest_text(key);
}

static ReleaseContents *read_once(ReleaseReader *reader, const Release *release, json_t *read,
                                  json_t *observation, GError **error)
{
    Digest key = memo_key(reader, release);
    g_autoptr(json_t) memo = memo_get(reader->app->store, MEMO_SOURCE, key.hex, error);
    if (!memo)
        return NULL;
    ReleaseContents *contents =
        release_stored_contents(reader->app->store, json_string_value(memo));
    g_autoptr(json_t) recent = !contents && member_text(read, key.hex)
                                   ? json_parse(member_text(read, key.hex), -1, NULL)
                                   : NULL;
    if (!contents)
        contents =
            recent ? release_contents_from_json(recent) : release_read(reader, release, error);
    if (!contents)
        return NULL;
    g_autoptr(json_t) json = release_contents_json(contents);
    g_autofree char *text = json_write(json, JSON_STYLE_COMPACT);
    member_set_text(observation, "contents", text);
    json_object_set(read, key.hex, member_get(observation, "contents"));
    member_set_text(member_get(observation, "body"), "contents", digest_text(text).hex);
    member_set_text(observation, "memo", contents->digest ? key.hex : NULL);
    return contents;
}

static gboolean is_same_text(const Finding *of_code, const json_t *of_tool)
{
    const char *excerpt = member_text(of_tool, "excerpt");
    if (!excerpt || !of_code->excerpt || !text_equal(of_code->rule, member_text(of_tool, "rule")))
        return FALSE;
    /* The two excerpts are cut at different places. */
    g_autofree char *middle = g_strndup(excerpt + strlen(excerpt) / 4, strlen(excerpt) / 2);
    return *middle && strstr(of_code->excerpt, middle);
}

/* A poisoned description is found in the source too, so each of the tools' findings explains one
 * of the code's. */
static gboolean has_dangerous_code(const ReleaseRating *rating, const ReleaseContents *contents)
{
    g_autoptr(json_t) of_tools =
        json_copy(member_get(member_get(rating->inspection, "details"), "poisoning"));
    for (guint i = 0; i < contents->findings->len; i++) {
        const Finding *finding = contents->findings->pdata[i];
        if (finding->severity < SEVERITY_HIGH)
            continue;
        size_t twin = 0;
        while (twin < json_array_size(of_tools) &&
               !is_same_text(finding, json_array_get(of_tools, twin)))
            twin++;
        if (json_array_remove(of_tools, twin) != 0)
            return TRUE;
    }
    return FALSE;
}

static void describe_rating(json_t *body, const ReleaseRating *rating,
                            const ReleaseContents *contents)
{
    g_autoptr(json_t) rated = register_rating(rating->inspection, NULL);
    const json_t *listing = member_get(rating->inspection, "listing");
    members_copy(body, rated, "tier", "tier_reason", "cause", "tool_count");
    member_set_text(body, "status", RELEASE_READ);
    member_set_text(body, "tools_digest", member_text(listing, "digest"));
    member_set(body, "may_be_partial", json_boolean(member_is_true(listing, "may_be_partial")));
    member_set(body, "has_dangerous_code", json_boolean(has_dangerous_code(rating, contents)));
    member_set(body, "rules", json_or_null(member_get(listing, "rules")));
}

/* Of the releases that have been the newest. Borrowed; NULL for none. */
static const EntryRelease *newest_read_whole(const Entry *entry, const char *purl)
{
    const GPtrArray *items = entry_releases(entry);
    const EntryRelease *found = NULL;
    for (guint i = 0; i < items->len; i++) {
        const EntryRelease *item = items->pdata[i];
        if (item->was_newest && item->is_whole && text_equal(item->package, purl) &&
            (!found || entry_release_is_newest(item)))
            found = item;
    }
    return found;
}

/* The highest below the package's version. Borrowed; NULL for none. */
static const EntryRelease *earlier_read_whole(const Entry *entry, const char *purl,
                                              const Package *package)
{
    const GPtrArray *items = entry_releases(entry);
    const EntryRelease *found = NULL;
    for (guint i = 0; i < items->len; i++) {
        const EntryRelease *item = items->pdata[i];
        if (item->is_whole && text_equal(item->package, purl) &&
            version_compare(package->ecosystem, item->version, package->version) < 0 &&
            (!found || version_compare(package->ecosystem, item->version, found->version) > 0))
            found = item;
    }
    return found;
}

static void describe_change(json_t *body, Store *store, const Entry *entry, const Package *package,
                            const ReleaseContents *contents)
{
    const char *purl = member_text(body, "package");
    const EntryRelease *before = newest_read_whole(entry, purl);
    /* What was allowed may have been superseded before the first sweep. */
    if (!before)
        before = earlier_read_whole(entry, purl, package);
    if (!before || text_equal(before->digest, member_text(body, "digest")))
        return;
    g_autoptr(ReleaseContents) earlier =
        contents->cause ? NULL : release_stored_contents(store, before->contents);
    g_autoptr(ReleaseDifference) difference =
        earlier ? release_difference(earlier, contents) : NULL;
    g_autoptr(GPtrArray) lines = difference ? release_behaviour_lines(difference) : NULL;
    if (difference)
        member_set(body, "change",
                   json_pack("{s:s, s:s, s:i, s:i}", "from", before->version, "contents",
                             before->contents, "tools",
                             (int)json_array_size(difference->tool_changes), "behaviour",
                             (int)lines->len));
}

static int compare_malware_first(const void *a, const void *b)
{
    const Advisory *first = *(const Advisory *const *)a, *second = *(const Advisory *const *)b;
    return first->is_malware != second->is_malware ? second->is_malware - first->is_malware
                                                   : (int)second->severity - (int)first->severity;
}

/* When a source fails, what was known of this release stays. */
static void describe_standing(json_t *body, ReleaseReader *reader, const Release *release,
                              const ReleaseContents *contents, const EntryRelease *known)
{
    g_autofree char *shortfall = NULL;
    g_autoptr(AdvisoryCheck) check =
        advisories_check_release(reader, release->package, contents, &shortfall);
    g_ptr_array_sort(check->advisories, compare_malware_first);
    g_ptr_array_set_size(check->advisories,
                         (int)MIN(check->advisories->len, MAX_RECORDED_ADVISORIES));
    gboolean is_worse = check->cause || (shortfall && known->has_whole_graph);
    gboolean keeps = is_worse && member_get(known->body, "advisories");
    member_set(body, "advisories",
               keeps          ? json_incref(member_get(known->body, "advisories"))
               : check->cause ? NULL
                              : advisories_json(check->advisories));
    member_set(body, "has_whole_graph",
               json_boolean(keeps ? known->has_whole_graph : !shortfall && !check->cause));
    json_t *provenance = json_incref(member_get(known->body, "provenance"));
    member_set(body, "provenance",
               provenance || !release->url
                   ? provenance
                   : registries_provenance(&reader->registries, release, NULL));
}

static gboolean describe_release(json_t *observation, ReleaseReader *reader, const Entry *entry,
                                 const Release *release, json_t *read, GError **error)
{
    json_t *body = member_get(observation, "body");
    gboolean is_newest = !*member_text(body, "asked");
    static const EntryRelease unseen;
    const EntryRelease *known = entry_release(entry, release->package);
    known = known && text_equal(known->digest, release->digest) ? known : &unseen;
    member_set_text(body, "version", release->package->version);
    member_set_text(body, "status", RELEASE_RESOLVED);
    member_set_text(body, "digest", release->digest);
    member_set(body, "published_at", json_instant(release->published_at));
    member_set_text(body, "withdrawal", release->withdrawal);
    member_set_text(body, "server_name", release->server_name);
    member_set(body, "was_newest", json_boolean(is_newest || known->was_newest));

    gboolean is_read = release->url && text_equal(entry_kind(entry), KIND_MCP);
    g_autoptr(ReleaseContents) contents =
        is_read ? read_once(reader, release, read, observation, error) : NULL;
    g_autoptr(ReleaseRating) rating = contents ? release_rate(reader, contents, NULL, error) : NULL;
    if (is_read && !rating)
        return FALSE;
    if (rating) {
        describe_rating(body, rating, contents);
        g_autofree char *name = text_shorten(contents->server_name, 200);
        g_autofree char *text =
            is_newest ? json_write(rating->inspection, JSON_STYLE_COMPACT) : NULL;
        member_set_text(body, "server_name", name);
        member_set(body, "is_whole", json_boolean(!contents->cause));
        member_set_text(observation, "inspection", text);
    }
    if (rating && is_newest)
        describe_change(body, reader->app->store, entry, release->package, contents);
    describe_standing(body, reader, release, contents, known);
    return TRUE;
}

json_t *release_observe(ReleaseReader *reader, const Entry *entry, const Package *package,
                        json_t *read, GError **error)
{
    g_autofree char *purl = package_purl_without_version(package);
    g_autoptr(json_t) observation =
        json_pack("{s:{s:s, s:s, s:n, s:s}}", "body", "package", purl, "asked",
                  release_asked(package), "version", "status", RELEASE_MISSING);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Release) release = release_resolve(reader, package, &cause);
    if (cause && error_code(cause) != ERROR_NOT_FOUND) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    return !release || describe_release(observation, reader, entry, release, read, error)
               ? g_steal_pointer(&observation)
               : NULL;
}

/* A server that has an endpoint is rated there, and one that an operator has run keeps that list.
 */
static gboolean speaks_for_entry(const Entry *entry, const json_t *body)
{
    g_autoptr(GPtrArray) packages = entry_packages(entry);
    const Package *first = NULL;
    for (guint i = packages->len; i-- > 0;)
        first = ((Package *)packages->pdata[i])->ecosystem == PACKAGE_IMAGE ? first
                                                                            : packages->pdata[i];
    g_autofree char *purl = first ? package_purl_without_version(first) : NULL;
    const char *source = register_state(entry)->listed_from;
    return text_equal(purl, member_text(body, "package")) && !entry_claim(entry, "endpoint") &&
           (!source || text_equal(source, "package") || member_get(body, "change"));
}

gboolean release_record(App *app, Entry *entry, const json_t *observation, gboolean *is_confirmed,
                        GError **error)
{
    json_t *body = member_get(observation, "body");
    const char *contents = member_text(observation, "contents"),
               *memo = member_text(observation, "memo");
    Digest digest;
    if (!entry_holds_release(entry, body) &&
        ((contents && !blob_put(app->store, contents, strlen(contents), &digest, error)) ||
         (memo && !memo_put(app->store, MEMO_SOURCE, memo, member_get(body, "contents"), error)) ||
         !ledger_append(app, entry, &(Row){ROW_OBSERVATION, TOPIC_RELEASE, ACTOR, body}, error)))
        return FALSE;
    if (!member_text(observation, "inspection") || !speaks_for_entry(entry, body))
        return TRUE;
    g_autoptr(json_t) inspection = json_parse(member_text(observation, "inspection"), -1, error);
    *is_confirmed = inspection && inspection_is_unchanged(entry, inspection);
    return *is_confirmed || (inspection && inspection_record(app, entry, inspection, ACTOR, error));
}
