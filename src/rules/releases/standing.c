#include "rules/releases/standing.h"

#include "base/text.h"
#include "record/version.h"
#include "rules/lifecycle.h"
#include "rules/releases/entry_packages.h"
#include "rules/releases/release_axis.h"
#include "rules/sources/advisories.h"

void package_knowledge_take(PackageKnowledge *knowledge, const Entry *entry)
{
    g_autoptr(GPtrArray) held =
        knowledge->package->registry ? NULL : entry_package_advisories(entry, knowledge->package);
    /* To say that a package is clean would give away a hidden entry. */
    knowledge->are_whole |= held && entry_is_public(entry);
    for (guint i = 0; held && i < held->len; i++)
        if (!advisories_find(knowledge->advisories, ((Advisory *)held->pdata[i])->id))
            g_ptr_array_add(knowledge->advisories, advisory_copy(held->pdata[i]));
}

/* The version that it would run, as far as is known. Borrowed. */
static const char *version_meant(const Package *package, const Entry *entry,
                                 const EntryRelease *reading)
{
    if (package_exact_version(package))
        return package_exact_version(package);
    const char *latest = entry && !package->registry ? entry_latest_version(entry, package) : NULL,
               *read = reading ? reading->version : NULL;
    gboolean latest_fits =
        latest && (!*release_asked(package) ||
                   version_satisfies(package->ecosystem, latest, package->version));
    /* The two are gathered apart, so either may be the first to hear of a release. */
    return latest_fits && (!read || version_compare(package->ecosystem, latest, read) > 0) ? latest
                                                                                           : read;
}

static gboolean is_known_to_exist(const Package *package, const Entry *entry, const char *version)
{
    const Ecosystem *ecosystem = entry_main_ecosystem(entry, package);
    const json_t *release =
        ecosystem && !package->registry ? entry->signals[ecosystem->release].value : NULL;
    return text_equal(member_text(release, "version"), version) ||
           json_list_has(member_get(release, "versions"), version);
}

static const json_t *recorded_advisories(const EntryRelease *reading)
{
    return reading ? member_get(reading->body, "advisories") : NULL;
}

/* With no version to go by, or none but a placeholder, any record of malware counts. */
static GPtrArray *advisories_of(const PackageKnowledge *knowledge, const char *version,
                                const EntryRelease *reading)
{
    const Package *package = knowledge->package;
    gboolean is_unsure =
        !version || (version_is_placeholder(version) && !package_exact_version(package));
    GPtrArray *found =
        advisories_affecting(knowledge->advisories, package->ecosystem, is_unsure ? NULL : version);
    for (guint i = found->len; is_unsure && i-- > 0;) {
        const Advisory *advisory = found->pdata[i];
        if (!advisory->is_malware ||
            (*release_asked(package) &&
             !advisory_reaches_range(advisory, package->ecosystem, package->version)))
            g_ptr_array_remove_index(found, i);
    }
    g_autoptr(GPtrArray) recorded = advisories_from_json(recorded_advisories(reading));
    for (guint i = 0; i < recorded->len; i++) {
        const Advisory *advisory = recorded->pdata[i];
        if (advisory->dependency ||
            (!knowledge->are_whole && !advisories_find(found, advisory->id)))
            g_ptr_array_add(found, g_steal_pointer(&recorded->pdata[i]));
    }
    return found;
}

/* Before advisories were kept for every version, only the latest's were. */
static const json_t *advisories_of_latest(const Package *package, const Entry *entry,
                                          const char *version)
{
    const Ecosystem *ecosystem =
        entry && !package->registry ? entry_main_ecosystem(entry, package) : NULL;
    const json_t *checked =
        ecosystem ? member_get(entry->signals[SIGNAL_ADVISORIES].value, ecosystem->name) : NULL;
    return version && text_equal(member_text(checked, "version"), version)
               ? member_get(checked, "advisories")
               : NULL;
}

static const char *standing_of(const Package *package, const Entry *entry, const char *version,
                               const EntryRelease *reading, gboolean advisories_are_known)
{
    if (reading && reading->is_missing)
        return "missing";
    if (!entry || (!*release_asked(package) && !reading && !entry_release(entry, package)))
        return NULL;
    gboolean is_seen = reading || (version && !text_equal(entry_kind(entry), KIND_MCP) &&
                                   is_known_to_exist(package, entry, version));
    gboolean has_none = package->registry || package->ecosystem == PACKAGE_IMAGE;
    return is_seen && (advisories_are_known || has_none) ? "checked" : "unchecked";
}

json_t *release_standing(const PackageKnowledge *knowledge, const Entry *entry)
{
    const Package *package = knowledge->package;
    const EntryRelease *reading = entry ? entry_release(entry, package) : NULL;
    const char *version = version_meant(package, entry, reading),
               *read = reading ? reading->version : NULL;
    if (read && version_compare(package->ecosystem, read, version) != 0)
        reading = NULL;
    g_autoptr(GPtrArray) advisories = advisories_of(knowledge, version, reading);
    const json_t *of_latest =
        knowledge->are_whole ? NULL : advisories_of_latest(package, entry, version);
    g_ptr_array_extend_and_steal(advisories, advisories_from_json(of_latest));
    gboolean are_known =
        version && (knowledge->are_whole || of_latest || recorded_advisories(reading));

    g_autoptr(Package) meant = package_with_version(package, version);
    g_autofree char *purl = package_purl(meant);
    /* Agents read this, so it holds none of a publisher's or a reporter's words. */
    for (guint i = 0; i < advisories->len; i++)
        g_clear_pointer(&((Advisory *)advisories->pdata[i])->summary, g_free);
    json_t *shown = reading && reading->version ? entry_release_json(reading) : NULL;
    const char *const inner[] = {"asked",      "contents", "change",     "advisories",
                                 "was_newest", "cause",    "server_name"};
    for (size_t i = 0; i < G_N_ELEMENTS(inner); i++)
        json_object_del(shown, inner[i]);
    return json_pack("{s:s, s:s?, s:s?, s:o, s:b, s:o?}", "purl", purl, "version", version,
                     "standing", standing_of(package, entry, version, reading, are_known),
                     "advisories", advisories_json(advisories), "advisories_are_known", are_known,
                     "reading", shown);
}
